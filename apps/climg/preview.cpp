#include "preview.hpp"

#include "core/grid.hpp"
#include "core/pixel.hpp"

#include <algorithm>
#include <numbers>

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

/// A step of the golden angle round the hues keeps neighbouring labels far apart.
Colour colour_of(float label) {
    const double hue = 2 * std::numbers::pi * (2 - std::numbers::phi) * label;
    const auto part = [hue](double third) {
        const double wave = std::cos(hue - 2 * std::numbers::pi * third / 3);
        return static_cast<float>(std::clamp(0.6 + 0.8 * wave, 0.0, 1.0));
    };
    return {part(0), part(1), part(2)};
}

Image outlined(Image picture, const Image& view) {
    const auto height = static_cast<std::size_t>(view.shape().y);
    const auto width = static_cast<std::size_t>(view.shape().x);
    const std::span<const float> labels = view.pixels<float>();
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const auto differs = [&](bool exists, std::size_t other) {
            return !exists || labels[other] != labels[i];
        };
        if (labels[i] > 0 &&
            (differs(i % width > 0, i - 1) || differs(i % width + 1 < width, i + 1) ||
             differs(i / width > 0, i - width) || differs(i / width + 1 < height, i + width))) {
            for (std::size_t level = i; const float part : colour_of(labels[i])) {
                picture.pixels<std::uint8_t>()[level] = saturate<std::uint8_t>(255 * part);
                level += labels.size();
            }
        }
    }
    return picture;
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
    std::vector<Image> views = thumbnails(source, preview_side, 0, std::ssize(colours), progress);
    for (Image& view : views) {
        view = paint(view, colours, source.info().rgb);
    }
    add(std::move(views));
}

void Preview::add_backdrop(Source& source, Index channel, const Progress& progress) {
    backdrop_ = thumbnails(source, preview_side, channel, 1, progress);
    backdrop_shape_ = volume_of(source.info().shape);
}

void Preview::draw_outlines(Source& labels, const Progress& progress) {
    std::vector<Image> views = thumbnails(labels, preview_side, 0, 1, progress);
    for (std::size_t i = 0; i < views.size(); ++i) {
        const bool fits = volume_of(labels.info().shape) == backdrop_shape_ &&
                          backdrop_[i].shape() == views[i].shape();
        const float grey = fits ? 0.75F : 0;
        views[i] =
            outlined(paint(fits ? backdrop_[i] : views[i], {{grey, grey, grey}}, false), views[i]);
    }
    add(std::move(views));
}

void Preview::add(std::vector<Image> pictures) {
    Position corner;
    if (!panels_.empty()) {
        corner.x = panels_.back().corner.x + panels_.back().colours.shape().x + gap;
    }
    for (Image& picture : pictures) {
        panels_.push_back({corner, std::move(picture)});
        corner.y += panels_.back().colours.shape().y + gap;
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
