#include "python/stored.hpp"

#include "core/grid.hpp"
#include "core/views.hpp"
#include "python/interpreter.hpp"

#include <nanobind/stl/tuple.h>

namespace climg::python {
namespace {

/// What reading and writing share: an array that is cut into slices of whole chunks.
class Slices {
public:
    Slices(nb::handle stored, nb::handle placement, ImageInfo metadata, std::size_t budget,
           bool writing)
        : info(std::move(metadata)), stored_(nb::borrow(stored)),
          placement_(nb::borrow(placement)) {
        const auto [shape, chunk, type] =
            nb::cast<std::tuple<Five, Five, int>>(stored.attr("layout")(placement, writing));
        info.shape = from_five<Shape>(shape);
        info.type = static_cast<PixelType>(type);
        chunks = {info.shape, from_five<Shape>(chunk)};
        // A larger slice would be no quicker, since it already keeps all processors decoding.
        constexpr std::size_t plenty = std::size_t{64} << 20;
        const std::size_t bytes = std::min({budget / 32, plenty, info.bytes()});
        pixels_ = std::max(static_cast<Index>(bytes / size_of(info.type)), chunks.block.pixels());
    }

    /// A slice may be held three times: encoded, as decoded chunks, and as an array.
    [[nodiscard]] std::size_t working_memory() const {
        return 3 * static_cast<std::size_t>(pixels_) * size_of(info.type);
    }

    /// Calls `visit(origin, part)` with the GIL, for each slice of some pixels.
    template <class View, class Visit>
    void for_each(const Position& origin, const View& pixels, const Visit& visit) const {
        for_each_batch(chunks, {origin, pixels.shape()}, pixels_, [&](const Region& part) {
            callback_([&] { visit(part.origin, pixels.crop({part.origin - origin, part.shape})); });
        });
    }

    nb::object call(const char* method, const Position& origin, nb::handle argument) const {
        return stored_.attr(method)(placement_, to_tuple(origin), argument);
    }

    ImageInfo info;
    Grid chunks;

private:
    nb::object stored_;
    nb::object placement_;
    Index pixels_ = 1;
    Callback callback_;
};

class StoredSource final : public Source {
public:
    explicit StoredSource(Slices slices) : slices_(std::move(slices)) {}

    [[nodiscard]] const ImageInfo& info() const override { return slices_.info; }
    [[nodiscard]] std::size_t working_memory() const override { return slices_.working_memory(); }
    [[nodiscard]] std::size_t cached_bytes() const override { return 0; }
    [[nodiscard]] Shape block() const override { return slices_.chunks.block; }

    void read(const Position& origin, const ImageView& pixels) override {
        slices_.for_each(origin, pixels, [&](const Position& at, const ImageView& part) {
            const Pixels slice(slices_.call("read", at, to_tuple(part.shape())), all_places(),
                               false);
            const Released released;
            copy_serially(slice.view(), part);
        });
    }

private:
    Slices slices_;
};

class StoredSink final : public Sink {
public:
    explicit StoredSink(Slices slices) : slices_(std::move(slices)) {}

    void open(const ImageInfo& /*info*/) override {} // The package has compared it with the array.
    void commit() override {}
    [[nodiscard]] std::size_t working_memory() const override { return slices_.working_memory(); }
    [[nodiscard]] Shape block() const override { return slices_.chunks.block; }

    void write(const Position& origin, const ConstImageView& pixels) override {
        slices_.for_each(origin, pixels, [&](const Position& at, const ConstImageView& part) {
            // A store may keep the array that it is given, so that must own its pixels.
            Image slice = [&] {
                const Released released;
                return Image(part);
            }();
            slices_.call("write", at, to_array(std::move(slice), all_places(), false));
        });
    }

private:
    Slices slices_;
};

} // namespace

std::unique_ptr<Source> stored_source(nb::handle stored, nb::handle placement, ImageInfo metadata,
                                      std::size_t budget) {
    return std::make_unique<StoredSource>(
        Slices(stored, placement, std::move(metadata), budget, false));
}

std::unique_ptr<Sink> stored_sink(nb::handle stored, nb::handle placement, std::size_t budget) {
    return std::make_unique<StoredSink>(Slices(stored, placement, {}, budget, true));
}

} // namespace climg::python
