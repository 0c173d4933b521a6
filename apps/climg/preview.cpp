#include "preview.hpp"

#include "core/pixel.hpp"

#include <algorithm>

#include <png.h>

namespace climg::apps {
namespace {

constexpr Index preview_side = 512;
constexpr Index gap = 8;
constexpr std::uint8_t background = 64;

using Colour = std::array<float, 3>;

/// Green and magenta come first because the colour-blind can tell them apart.
std::vector<Colour> colours_of(const ImageInfo& info) {
    if (info.rgb) {
        return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    }
    if (info.shape.c == 1) {
        return {{1, 1, 1}};
    }
    return {{0, 1, 0}, {1, 0, 1}, {0, 0.5F, 1}, {1, 0.6F, 0}};
}

/// The values that are shown as black and as full brightness.
struct Contrast {
    double low = 0;
    double high = 0;

    /// Lets one value in a thousand saturate at each end, unless those are all that there is to
    /// see.
    explicit Contrast(std::span<const float> pixels) {
        std::vector<float> values;
        std::copy_if(pixels.begin(), pixels.end(), std::back_inserter(values),
                     [](float value) { return std::isfinite(value); });
        if (values.empty()) {
            return;
        }
        std::sort(values.begin(), values.end());
        std::size_t spare = values.size() / 1000;
        spare = values[spare] < values[values.size() - 1 - spare] ? spare : 0;
        low = values[spare];
        high = values[values.size() - 1 - spare];
    }

    [[nodiscard]] double brightness(float value) const {
        if (low == high) {
            return value == low && low != 0 ? 0.5 : 0;
        }
        return std::clamp((value - low) / (high - low), 0.0, 1.0);
    }
};

std::span<const float> channel(const Image& view, std::size_t c) {
    const auto size = static_cast<std::size_t>(view.shape().y * view.shape().x);
    return view.pixels<float>().subspan(c * size, size);
}

Image paint(const Image& view, const std::vector<Colour>& colours, bool rgb) {
    Image result({.c = 3, .y = view.shape().y, .x = view.shape().x}, PixelType::uint8);
    for (std::size_t c = 0; std::cmp_less(c, view.shape().c); ++c) {
        // One contrast for red, green and blue keeps the hues.
        const Contrast contrast(rgb ? view.pixels<float>() : channel(view, c));
        auto level = result.pixels<std::uint8_t>().begin();
        for (const float weight : colours[c]) {
            for (const float value : channel(view, c)) {
                *level = saturate<std::uint8_t>(*level + 255 * weight * contrast.brightness(value));
                ++level;
            }
        }
    }
    return result;
}

std::vector<std::byte> encode_png(const std::vector<std::uint8_t>& rgb, const Shape& shape) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(shape.x);
    image.height = static_cast<png_uint_32>(shape.y);
    image.format = PNG_FORMAT_RGB;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::vector<std::byte> bytes(size);
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0) {
        refuse(image.message);
    }
    bytes.resize(size);
    return bytes;
}

} // namespace

Preview::Preview(std::filesystem::path path, bool overwrite)
    : path_(std::move(path)),
      file_(naming_file("write", path_, [&] { return PendingFile(path_, overwrite); })) {}

void Preview::add(Source& source, const Progress& progress) {
    const std::vector<Colour> colours = colours_of(source.info());
    const std::vector<Image> views =
        thumbnails(source, preview_side, std::ssize(colours), progress);
    Position corner;
    if (!panels_.empty()) {
        corner.x = panels_.back().corner.x + panels_.back().colours.shape().x + gap;
    }
    for (const Image& view : views) {
        panels_.push_back({corner, paint(view, colours, source.info().rgb)});
        corner.y += view.shape().y + gap;
    }
}

void Preview::commit() {
    Shape shape{.c = 3};
    for (const Panel& panel : panels_) {
        shape.y = std::max(shape.y, panel.corner.y + panel.colours.shape().y);
        shape.x = std::max(shape.x, panel.corner.x + panel.colours.shape().x);
    }
    std::vector<std::uint8_t> rgb(static_cast<std::size_t>(shape.pixels()), background);
    const ImageView canvas(rgb.data(), shape, {.c = 1, .y = 3 * shape.x, .x = 3});
    for (const Panel& panel : panels_) {
        copy(panel.colours, canvas.crop({panel.corner, panel.colours.shape()}));
    }
    naming_file("write", path_, [&] {
        file_.file().write(0, encode_png(rgb, shape));
        file_.commit();
    });
}

} // namespace climg::apps
