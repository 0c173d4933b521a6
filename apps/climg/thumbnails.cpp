#include "thumbnails.hpp"

#include "core/axes.hpp"
#include "core/views.hpp"

#include <climg/error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace climg::apps {
namespace {

constexpr float nothing = -std::numeric_limits<float>::infinity();
constexpr Index band_pixels = Index{1} << 16;

/// The cells that show each axis.
Zyx<Index> fit(const ImageInfo& info, Index longest_side) {
    const double usual = info.spacing.x.value_or(info.spacing.y.value_or(0));
    Zyx<double> lengths{};
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        const double step = usual > 0 ? per_axis(info.spacing)[i].value_or(usual) / usual : 1;
        const Index pixels = extents(info.shape)[i];
        lengths[i] = pixels > 1 ? static_cast<double>(pixels) * std::clamp(step, 1e-9, 1e9) : 1;
    }
    const double scale =
        static_cast<double>(longest_side) / *std::max_element(lengths.begin(), lengths.end());
    Zyx<Index> cells{};
    std::transform(lengths.begin(), lengths.end(), cells.begin(),
                   [&](double length) { return std::max<Index>(1, std::llround(length * scale)); });
    return cells;
}

/// The cells [first, end) that a pixel falls on: at least one.
struct Span {
    Index first;
    Index end;

    Span(Index pixel, Index pixels, Index cells)
        : first(pixel * cells / pixels), end(std::max(first + 1, (pixel + 1) * cells / pixels)) {}
};

Image blank(const Shape& shape) {
    Image image(shape, PixelType::float32);
    std::fill_n(image.pixels<float>().begin(), shape.pixels(), nothing);
    return image;
}

void shrink_row(const float* pixels, Index width, std::vector<float>& cells) {
    std::fill(cells.begin(), cells.end(), nothing);
    for (Index x = 0; x < width; ++x) {
        const Span span(x, width, std::ssize(cells));
        for (Index i = span.first; i < span.end && std::isfinite(pixels[x]); ++i) {
            float& cell = cells[static_cast<std::size_t>(i)];
            cell = std::max(cell, pixels[x]);
        }
    }
}

void fold_row(const std::vector<float>& cells, Index channel, const Span& rows, Image& view) {
    for (Index y = rows.first; y < rows.end; ++y) {
        float* row = view.pixels<float>().data() + (channel * view.shape().y + y) * view.shape().x;
        std::transform(cells.begin(), cells.end(), row, row,
                       [](float a, float b) { return std::max(a, b); });
    }
}

} // namespace

std::vector<Image> thumbnails(Source& source, Index longest_side, Index first_channel,
                              Index most_channels, const Progress& progress) {
    const Shape& shape = source.info().shape;
    const Index channels = std::min(shape.c - first_channel, most_channels);
    const auto [depth, height, width] = fit(source.info(), longest_side);
    std::vector<Image> views;
    views.push_back(blank({.c = channels, .y = height, .x = width}));
    if (shape.z > 1) {
        views.push_back(blank(views.front().shape()));
        views.push_back(blank({.c = channels, .y = depth, .x = width}));
    }

    const Index most_rows = std::clamp<Index>(band_pixels / shape.x, 1, shape.y);
    Image stored({.y = most_rows, .x = shape.x}, source.info().type);
    Image values(stored.shape(), PixelType::float32);
    std::vector<float> cells(static_cast<std::size_t>(width));
    const Shape frame{.c = channels, .z = shape.z, .y = shape.y};
    for (Index row = 0, rows = 0; row < frame.pixels(); row += rows) {
        if (!progress(static_cast<double>(row) / static_cast<double>(frame.pixels()))) {
            throw Cancelled("cancelled while previewing");
        }
        const Position at = row_position(frame, row);
        rows = std::min(most_rows, shape.y - at.y);
        source.read(at + Position{.c = first_channel},
                    stored.view().crop({{}, {.y = rows, .x = shape.x}}));
        copy_serially(stored, values);
        for (Index y = 0; y < rows; ++y) {
            shrink_row(values.pixels<float>().data() + y * shape.x, shape.x, cells);
            const Span down(at.y + y, shape.y, height);
            if (at.z == shape.z / 2) {
                fold_row(cells, at.c, down, views[0]);
            }
            if (shape.z > 1) {
                fold_row(cells, at.c, down, views[1]);
                fold_row(cells, at.c, {at.z, shape.z, depth}, views[2]);
            }
        }
    }
    return views;
}

} // namespace climg::apps
