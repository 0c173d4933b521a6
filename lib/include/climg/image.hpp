#pragma once

#include <climg/channel.hpp>
#include <climg/export.hpp>
#include <climg/pixel.hpp>
#include <climg/shape.hpp>
#include <climg/spacing.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace climg {

/// Everything about an image except its pixels. It travels through every operation.
struct CLIMG_API ImageInfo {
    Shape shape = {};
    PixelType type = PixelType::uint8;
    Spacing spacing = {};
    std::vector<std::string> channel_names = {}; ///< None, or one for each channel.
    bool rgb = false; ///< The channels are red, green, blue and perhaps alpha.
    std::optional<double> frame_interval = {}; ///< In seconds.
    std::vector<ChannelInfo> channels = {};    ///< None, or one for each channel.

    /// The size of the pixels when densely packed. Throws InvalidArgument for an invalid shape.
    [[nodiscard]] std::size_t bytes() const;

    friend bool operator==(const ImageInfo&, const ImageInfo&) = default;
};

/// Pixels in memory that somebody else owns. Use the aliases ImageView and ConstImageView.
template <class Byte> class CLIMG_API BasicImageView {
public:
    using Pointer = std::conditional_t<std::is_const_v<Byte>, const void*, void*>;

    /// Densely packed pixels, x fastest.
    BasicImageView(Pointer data, ImageInfo info);

    /// `data` is the pixel at index 0 on every axis. It need not be aligned.
    BasicImageView(Pointer data, ImageInfo info, const Strides& strides);

    template <Pixel T>
    BasicImageView(T* data, const Shape& shape)
        : BasicImageView(data, ImageInfo{.shape = shape, .type = pixel_type_of<T>}) {}

    template <Pixel T>
    BasicImageView(T* data, const Shape& shape, const Strides& strides)
        : BasicImageView(data, ImageInfo{.shape = shape, .type = pixel_type_of<T>}, strides) {}

    /// A writable view converts to a constant one.
    template <std::convertible_to<Byte> Other>
    BasicImageView(const BasicImageView<Other>& other) requires(std::is_const_v<Byte>)
        : BasicImageView(other.data(), other.info(), other.strides()) {}

    [[nodiscard]] const ImageInfo& info() const { return info_; }
    [[nodiscard]] const Shape& shape() const { return info_.shape; }
    [[nodiscard]] PixelType type() const { return info_.type; }
    [[nodiscard]] const Strides& strides() const { return strides_; }

    /// The address of a pixel, unchecked.
    [[nodiscard]] Byte* data(const Position& at = {}) const {
        return data_ + at.t * strides_.t + at.c * strides_.c + at.z * strides_.z +
               at.y * strides_.y + at.x * strides_.x;
    }

    /// A view of a part. Throws InvalidArgument if the region is not inside the image.
    [[nodiscard]] BasicImageView crop(const Region& region) const;

private:
    Byte* data_;
    ImageInfo info_;
    Strides strides_;
};

using ImageView = BasicImageView<std::byte>;
using ConstImageView = BasicImageView<const std::byte>;

/// Supplies the memory of an Image. An empty allocator means the heap, aligned to 16 KiB.
/// Context::allocator() gives memory that its device reaches fastest.
using Allocator = std::function<std::shared_ptr<void>(std::size_t bytes)>;

/// Densely packed pixels, x fastest. An Image is a value: copies are deep and moves are free.
class CLIMG_API Image {
public:
    /// An image without pixels, as one is after a move. Making a view of it is an error.
    Image() = default;

    /// Zeros. Throws InvalidArgument or OutOfMemory for a shape that cannot be held.
    explicit Image(ImageInfo info, Allocator allocator = {});
    Image(const Shape& shape, PixelType type, Allocator allocator = {});

    /// A copy of the pixels that a view shows.
    explicit Image(const ConstImageView& view, Allocator allocator = {});

    /// An image whose pixels the caller is about to overwrite.
    [[nodiscard]] static Image uninitialized(ImageInfo info, Allocator allocator = {});

    Image(const Image& other);
    Image(Image&&) noexcept = default;
    Image& operator=(const Image& other);
    Image& operator=(Image&&) noexcept = default;
    ~Image() = default;

    [[nodiscard]] bool empty() const { return !memory_; }
    [[nodiscard]] const ImageInfo& info() const { return info_; }
    [[nodiscard]] const Shape& shape() const { return info_.shape; }
    [[nodiscard]] PixelType type() const { return info_.type; }
    [[nodiscard]] const Spacing& spacing() const { return info_.spacing; }
    void set_spacing(const Spacing& spacing) { info_.spacing = spacing; }

    /// Relabels the same pixels. Throws InvalidArgument if their type or number would change.
    void set_info(ImageInfo info);

    [[nodiscard]] std::span<std::byte> bytes();
    [[nodiscard]] std::span<const std::byte> bytes() const;

    /// All pixels. Throws InvalidArgument unless T is the image's type.
    template <Pixel T> [[nodiscard]] std::span<T> pixels() {
        return {static_cast<T*>(memory_.get()), count(pixel_type_of<T>)};
    }
    template <Pixel T> [[nodiscard]] std::span<const T> pixels() const {
        return {static_cast<const T*>(memory_.get()), count(pixel_type_of<T>)};
    }

    [[nodiscard]] ImageView view() { return {memory_.get(), info_}; }
    [[nodiscard]] ConstImageView view() const { return {memory_.get(), info_}; }
    operator ImageView() & { return view(); }
    operator ConstImageView() const& { return view(); }

private:
    [[nodiscard]] std::size_t count(PixelType expected) const;

    ImageInfo info_;
    Allocator allocator_;
    std::shared_ptr<void> memory_;
};

/// Copies pixels between views of one shape that do not overlap. Between types, values round to
/// nearest (halves away from zero) and saturate, and NaN becomes the integer 0.
CLIMG_API void copy(const ConstImageView& from, const ImageView& to);

} // namespace climg
