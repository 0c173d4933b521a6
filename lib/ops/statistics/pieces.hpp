#pragma once

#include "engine/step.hpp"

#include <climg/error.hpp>

// The host's side of cl_kernels/statistics/pieces.cl.

namespace climg::statistics {

/// Tiles of one shape, with their axes joined wherever all of them allow it.
struct Rows {
    using Four = std::array<std::int64_t, 4>;

    explicit Rows(engine::Tiles tiles);

    Four size = {1, 1, 1, 1};
    std::vector<Four> places; ///< One for each tile.
};

/// How kernels of one tuning cut rows into pieces, and share those among their groups.
class Pieces {
public:
    explicit Pieces(const device::Tuning& tuning, int largest_group = 256);

    [[nodiscard]] device::Program program(const char* file, PixelType pixel) const;

    /// A group for each piece.
    [[nodiscard]] device::Groups cover(const Rows::Four& size, double work_per_pixel) const;

    /// How many groups take turns at this many pixels, of which none gets more than 2^22.
    [[nodiscard]] Index sharers(Index pixels) const;
    /// The launch of those groups. `loops` is the most iterations that a pixel costs.
    [[nodiscard]] device::Groups share(const Rows::Four& size, double work_per_pixel,
                                       Index loops) const;

private:
    [[nodiscard]] Index piece() const { return group_ * pixels_; }

    int group_;
    Index pixels_; ///< That a work-item takes from a piece.
    Index resident_groups_;
};

/// The host indexes with what these kernels find, so nonsense from a broken driver must stop here.
inline void expect_possible(bool possible) {
    if (!possible) {
        throw DeviceError("the pixels were miscounted: the device is faulty, or the image changed");
    }
}

} // namespace climg::statistics
