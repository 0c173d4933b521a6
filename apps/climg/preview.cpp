#include "preview.hpp"

#include "core/channels.hpp"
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

/// A lookup table for each channel that is shown.
using Palette = std::vector<std::vector<Colour>>;

Palette ramps_to(const std::vector<Colour>& colours) {
    Palette palette;
    for (const Colour colour : colours) {
        palette.push_back(lookup_table_of({.colour = colour}));
    }
    return palette;
}

/// The file's own colours, where it has them. Of ours, green and magenta come first, because the
/// colour-blind can tell them apart.
Palette palette_of(const ImageInfo& info) {
    if (info.rgb) {
        return ramps_to({{255, 0, 0}, {0, 255, 0}, {0, 0, 255}});
    }
    Palette palette = info.shape.c == 1
                          ? ramps_to({{255, 255, 255}})
                          : ramps_to({{0, 255, 0}, {255, 0, 255}, {0, 128, 255}, {255, 153, 0}});
    constexpr std::size_t most_channels = 8;
    for (std::size_t c = 0; c < std::min(info.channels.size(), most_channels); ++c) {
        if (auto table = lookup_table_of(info.channels[c]); !table.empty() && c <= palette.size()) {
            palette.resize(std::max(palette.size(), c + 1));
            palette[c] = std::move(table);
        }
    }
    return palette;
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

Image paint(const Image& view, const Palette& palette, bool rgb) {
    Image result({.c = 3, .y = view.shape().y, .x = view.shape().x}, PixelType::uint8);
    for (std::size_t c = 0; std::cmp_less(c, view.shape().c); ++c) {
        // One contrast for red, green and blue keeps the hues.
        const Contrast contrast(rgb ? view.pixels<float>() : channel(view, c));
        auto level = result.pixels<std::uint8_t>().begin();
        for (const auto part : {&Colour::red, &Colour::green, &Colour::blue}) {
            for (const float value : channel(view, c)) {
                const Colour& colour =
                    palette[c][saturate<std::uint8_t>(255 * contrast.brightness(value))];
                *level = saturate<std::uint8_t>(*level + colour.*part);
                ++level;
            }
        }
    }
    return result;
}

/// A step of the golden angle round the hues keeps neighbouring labels far apart.
std::array<float, 3> colour_of(float label) {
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
    const Palette colours = palette_of(source.info());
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
        const std::uint8_t grey = fits ? 191 : 0;
        views[i] = outlined(
            paint(fits ? backdrop_[i] : views[i], ramps_to({{grey, grey, grey}}), false), views[i]);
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
