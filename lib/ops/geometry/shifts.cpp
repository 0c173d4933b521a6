#include "core/pixel.hpp"
#include "engine/reach.hpp"
#include "ops/geometry/resample.hpp"
#include "reference/resample.hpp"

#include <algorithm>

// A resampling that is moved by another amount in each frame.

namespace climg::ops {
namespace {

/// Asks for the shifts until they are known, and then remembers them.
class FrameMaps {
public:
    FrameMaps(const Resampling& resampling, FrameShifts shifts)
        : resampling_(resampling), shifts_(std::move(shifts)) {}

    [[nodiscard]] Resampling at(Index t) {
        Resampling moved = resampling_;
        for (std::size_t i = 0; i < 3 && learn(); ++i) {
            moved.map[i][3] -= known_[static_cast<std::size_t>(t)][i];
        }
        return moved;
    }

    /// The same for every frame, so that the tiles of one can stand for all. Until the shifts are
    /// known, it is the whole volume.
    [[nodiscard]] Region needs(Region window, const Zyx<Index>& margins, const Shape& image) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Axis axis = spatial_axes[i];
            if (!learn()) {
                window.origin[axis] = 0;
                window.shape[axis] = image[axis];
                continue;
            }
            constexpr double slack = 1e-5; // Whoever samples rounds in a way of their own.
            const double first = resampling_.map[i][3] + static_cast<double>(window.origin[axis]);
            const double last = first + static_cast<double>(window.shape[axis] - 1);
            reach_taps(window, axis, first - most_[i] - slack, last - least_[i] + slack, margins[i],
                       image[axis], resampling_.border);
        }
        return window;
    }

private:
    /// Tiles are loaded on another thread, but only after the first call that succeeds.
    bool learn() {
        if (known_.empty() && !(known_ = shifts_()).empty()) {
            least_ = most_ = known_.front();
            for (const Zyx<double>& shift : known_) {
                for (std::size_t i = 0; i < 3; ++i) {
                    least_[i] = std::min(least_[i], shift[i]);
                    most_[i] = std::max(most_[i], shift[i]);
                }
            }
        }
        return !known_.empty();
    }

    Resampling resampling_;
    FrameShifts shifts_;
    std::vector<Zyx<double>> known_;
    Zyx<double> least_{};
    Zyx<double> most_{};
};

Region frame_of(Region region, Index t) {
    region.origin.t = t;
    region.shape.t = 1;
    return region;
}

} // namespace

const engine::Node& add_shifts(engine::Planner& planner, Resampling resampling, FrameShifts shifts,
                               const engine::Node& input, const ImageInfo& output) {
    const bool on_host = planner.tuning() == nullptr;
    const PixelType real = planner.real(
        !resampling.is_nearest() && (needs_double(input.info.type) || needs_double(output.type)));
    const engine::Node& source =
        on_host ? input : add_coefficients(planner, resampling, input, real);
    Zyx<Index> margins{};
    for (std::size_t i = 0; i < 3; ++i) {
        margins[i] = on_host ? reference::resample_margin(resampling, i) : resampling.order[i] / 2;
    }
    const auto maps = std::make_shared<FrameMaps>(resampling, std::move(shifts));
    engine::Step step{.inputs = {&source}, .output = output};
    step.needs = [=, image = source.info.shape](std::size_t, const Region& tile) {
        return maps->needs(tile, margins, image);
    };
    if (on_host) {
        step.on_host = [maps](engine::InputWindows inputs, const OutputWindow& tile) {
            const InputWindow& window = inputs.front();
            for (Index t = tile.origin.t; t < tile.origin.t + tile.pixels.shape().t; ++t) {
                reference::resample(maps->at(t), window.crop(frame_of(window.region(), t)),
                                    tile.crop(frame_of(tile.region(), t)));
            }
        };
        step.scratch = [resampling](const Shape& window, const Shape& tile) {
            return reference::resample_scratch(resampling, window, tile);
        };
        return planner.add(std::move(step));
    }
    step.on_device = [=, target = planner.target(),
                      info = source.info](const device::Launcher& launch, engine::Tiles inputs,
                                          const device::Tile& tile) {
        const engine::Planner alone(target, {&info, 1});
        for (Index t = tile.window.origin.t; t < tile.window.origin.t + tile.shape().t; ++t) {
            engine::Step sampler{.inputs = {&alone.nodes().front()}, .output = output};
            add_sampler(sampler, alone, maps->at(t), real, 0);
            const device::Tile frame = inputs.front().crop(frame_of(inputs.front().window, t));
            sampler.on_device(launch, {&frame, 1}, tile.crop(frame_of(tile.window, t)));
        }
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
