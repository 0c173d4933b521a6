#include "ops/fourier/transforms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

// The numbers here were chosen on an NVIDIA H100, and with PoCL on an AMD Zen 4.

namespace climg::fourier {
namespace {

constexpr Index most_rows = 64;
constexpr Index complex_bytes = 2 * sizeof(float);
/// Local memory for all else than the lines.
constexpr Index set_aside = 1024;

int lanes_for(const device::Tuning& tuning) {
    const Index needed = longest_line * complex_bytes * tuning.lanes + set_aside;
    return std::cmp_less_equal(needed, tuning.local_memory) ? tuning.lanes : 1;
}

/// Where the stages leave each frequency: its digits are reversed.
std::vector<std::int32_t> places_in(Index length) {
    const std::vector<int> radices = radices_of(length);
    std::vector<std::int32_t> places;
    for (Index frequency = 0; frequency < length; ++frequency) {
        Index place = 0;
        for (Index rest = frequency; const int radix : radices) {
            place = place * radix + rest % radix;
            rest /= radix;
        }
        places.push_back(static_cast<std::int32_t>(place));
    }
    places.push_back(static_cast<std::int32_t>(length));
    return places;
}

} // namespace

Transforms::Transforms(const device::Tuning& tuning, const Zyx<Index>& block)
    : block_(block), group_(tuning.group), lanes_(lanes_for(tuning)),
      capacity_(group_ == 1
                    ? longest_line
                    : (static_cast<Index>(tuning.local_memory) - set_aside) / complex_bytes),
      lines_{lines_along(0), lines_along(1), lines_along(2)}, places_(places_in(block[2] / 2)) {}

void Transforms::read(const device::Launcher& launch, const device::Tile& image,
                      const Correlation& correlation, const Batch& batch) const {
    Zyx<Index> origin = batch.origin;
    std::transform(origin.begin(), origin.end(), correlation.first.begin(), origin.begin(),
                   std::plus());
    launch(row_program(image.type), "forward", row_groups(block_[0] * block_[1], batch),
           {image, *batch.buffer, batch.offset / 2 / lanes_, pack(batch, origin), lines_[2].packed,
            device::Lookup(lines_[2].roots), device::Lookup(places_), correlation.border,
            device::Argument(correlation.fill, PixelType::float32)});
}

void Transforms::finish(const device::Launcher& launch, const Batch& batch) const {
    columns(launch, "forward", 1, block_[0], batch);
    if (block_[0] > 1) {
        columns(launch, "forward", 0, 1, batch);
    }
}

void Transforms::correlate(const device::Launcher& launch, const Batch& batch,
                           const device::Tile& spectra, Index channels, int whitening) const {
    const auto stride = [&](Axis axis) {
        return spectra.shape()[axis] > 1 ? spectra.strides[axis] / 2 / lanes_ : 0;
    };
    const bool is_volume = block_[0] > 1;
    if (is_volume) {
        columns(launch, "forward", 1, block_[0], batch);
    }
    columns(
        launch, "correlate", is_volume ? 0 : 1, 1, batch,
        {device::as_xyz({channels, batch.per_volume(), batch.first}), *spectra.buffer,
         std::array<std::int64_t, 4>{spectra.offset / 2 / lanes_, stride(Axis::t), stride(Axis::c)},
         0.25F / static_cast<float>(block_[0] * block_[1] * block_[2]), std::int32_t{whitening}});
    if (is_volume) {
        columns(launch, "inverse", 1, batch.step[0], batch);
    }
}

void Transforms::write(const device::Launcher& launch, const Batch& batch,
                       const device::Tile& output, Index spoilt) const {
    launch(row_program(PixelType::float32), "inverse",
           row_groups(batch.step[0] * batch.step[1], batch),
           {*batch.buffer, spoilt, output, pack(batch, batch.origin), lines_[2].packed,
            device::Lookup(lines_[2].roots), device::Lookup(places_)});
}

device::Program Transforms::program(const char* file) const {
    return device::Program(file, group_, lanes_).define("CAPACITY", capacity_);
}

device::Program Transforms::row_program(PixelType input) const {
    return program("fourier/rows.cl").define("INPUT", input).define("MOST_ROWS", most_rows);
}

Transforms::Lines Transforms::lines_along(std::size_t axis) const {
    const Index width = spectrum_width(block_);
    const bool is_x = axis == 2;
    const Index length = is_x ? block_[2] / 2 : block_[axis];
    // Rows go in and out across the lines, so an odd pitch spreads them over local memory's banks.
    const auto pitch_of = [&](Index count) { return is_x ? count | 1 : count; };
    const auto can_take = [&](Index count) {
        const bool divides = is_x || (axis == 0 ? block_[1] : 1) * width % count == 0;
        return group_ > 1 && count <= most_rows && divides &&
               (is_x ? width : length) * pitch_of(count) <= capacity_;
    };
    Index shift = 0;
    while (can_take(Index{2} << shift)) {
        ++shift;
    }
    std::int64_t radices = 0;
    for (int digit = 0; const int radix : radices_of(length)) {
        radices |= std::int64_t{radix} << 8 * digit++;
    }
    Lines lines{.packed = {length, shift, pitch_of(Index{1} << shift), radices},
                .work = 100 * static_cast<double>(length * lanes_ << shift)};
    const double step = -2 * std::numbers::pi / static_cast<double>(block_[axis]);
    for (Index k = 0; k < block_[axis]; ++k) {
        const double angle = step * static_cast<double>(k);
        lines.roots.push_back(
            {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
    }
    return lines;
}

device::Groups Transforms::row_groups(Index rows, const Batch& batch) const {
    return {.count = {batch.size, 1, divide_up(rows, lines_[2].count() * lanes_)},
            .work = lines_[2].work};
}

std::array<std::int32_t, 16> Transforms::pack(const Batch& batch, const Zyx<Index>& origin) const {
    std::array<std::int32_t, 16> packed{};
    auto* next = packed.data();
    for (const Zyx<Index>& values : {block_, batch.step, batch.count, origin}) {
        next = std::copy_n(device::as_xyz(values).begin(), 3, next);
    }
    next[0] = static_cast<std::int32_t>(batch.first);
    next[1] = static_cast<std::int32_t>(spectrum_width(block_));
    return packed;
}

void Transforms::columns(const device::Launcher& launch, const char* kernel, std::size_t axis,
                         Index planes, const Batch& batch,
                         std::initializer_list<device::Argument> more) const {
    const Lines& lines = lines_[axis];
    const Index row = spectrum_width(block_) / lanes_;
    const Index plane = block_[1] * row;
    const Index stride = axis == 0 ? plane : row;
    std::vector<device::Argument> arguments{
        *batch.buffer,
        std::array<std::int64_t, 4>{stride, plane, block_[0] * plane, batch.offset / 2 / lanes_},
        lines.packed, device::Lookup(lines.roots)};
    arguments.insert(arguments.end(), more);
    launch.launch(program("fourier/columns.cl"), kernel,
                  {.count = {batch.size, planes, stride / lines.count()}, .work = 2 * lines.work},
                  arguments);
}

} // namespace climg::fourier
