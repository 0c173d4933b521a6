#pragma once

#include "device/launch.hpp"
#include "ops/fourier/blocks.hpp"

// Launches the kernels of cl_kernels/fourier.

namespace climg::fourier {

/// Some of the blocks of a tile, whose spectra follow each other in a buffer. Blocks are numbered
/// through the tile's volumes, and then along z, y and x.
struct Batch {
    Zyx<Index> step = {1, 1, 1};  ///< From one block to the next: the results that each gives.
    Zyx<Index> count = {1, 1, 1}; ///< Of the blocks in a volume.
    Zyx<Index> origin = {};       ///< Of the first block's results.
    Index first = 0;
    Index size = 1;
    const device::Buffer* buffer = nullptr;
    Index offset = 0; ///< In floats.

    [[nodiscard]] Index per_volume() const { return count[0] * count[1] * count[2]; }
};

/// The transforms of blocks of one shape. Only this class knows how a spectrum is laid out, which
/// differs between tunings. A transform there and back multiplies by four times the pixels.
class Transforms {
public:
    Transforms(const device::Tuning& tuning, const Zyx<Index>& block);

    /// Along x, from the pixels that lie `correlation.first` beyond the batch's results.
    void read(const device::Launcher& launch, const device::Tile& image,
              const Correlation& correlation, const Batch& batch) const;

    /// Along the other axes, which completes the spectra.
    void finish(const device::Launcher& launch, const Batch& batch) const;

    /// Instead of that: completes the spectra, multiplies them by the conjugate of the spectrum of
    /// their frame and channel, and goes back along z and y. `channels` is how many the tile has.
    void correlate(const device::Launcher& launch, const Batch& batch, const device::Tile& spectra,
                   Index channels, int whitening) const;

    /// Back along x, to float32. From `spoilt` floats into the buffer on, each block of the tile
    /// has an int32 that says whether its results are not finite.
    void write(const device::Launcher& launch, const Batch& batch, const device::Tile& output,
               Index spoilt) const;

private:
    /// How the lines along one axis are transformed. See Lines in cl_kernels/fourier/lines.cl.
    struct Lines {
        std::array<std::int64_t, 4> packed = {};
        std::vector<std::array<float, 2>> roots = {};
        double work = 0; ///< Of one group.

        [[nodiscard]] Index count() const { return Index{1} << packed[1]; }
    };

    [[nodiscard]] device::Program program(const char* file) const;
    [[nodiscard]] device::Program row_program(PixelType input) const;
    [[nodiscard]] Lines lines_along(std::size_t axis) const;
    [[nodiscard]] device::Groups row_groups(Index rows, const Batch& batch) const;
    [[nodiscard]] std::array<std::int32_t, 16> pack(const Batch& batch,
                                                    const Zyx<Index>& origin) const;
    void columns(const device::Launcher& launch, const char* kernel, std::size_t axis, Index planes,
                 const Batch& batch, std::initializer_list<device::Argument> more = {}) const;

    Zyx<Index> block_;
    int group_;
    int lanes_;
    Index capacity_;
    Zyx<Lines> lines_;
    std::vector<std::int32_t> places_; ///< Where each frequency lies in a row.
};

} // namespace climg::fourier
