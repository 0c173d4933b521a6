#include "ops/segmentation/flooding.hpp"

#include "core/views.hpp"
#include "engine/reach.hpp"

namespace climg::segmentation {
namespace {

using reference::Flood;

/// A tile's bytes in the host's memory, with the gaps between its rows.
class HostCopy {
public:
    HostCopy(const device::Launcher& launch, const device::Tile& tile) : tile_(tile) {
        Index pixels = 1;
        for (const Axis axis : all_axes) {
            pixels += (tile.shape()[axis] - 1) * tile.strides[axis];
        }
        bytes_.resize(in_bytes(pixels));
        launch.read(*tile.buffer, in_bytes(tile.offset), bytes_);
    }

    [[nodiscard]] ImageView view() {
        Strides strides = tile_.strides;
        for (const Axis axis : all_axes) {
            strides[axis] *= static_cast<Index>(size_of(tile_.type));
        }
        return {bytes_.data(), {.shape = tile_.shape(), .type = tile_.type}, strides};
    }

    void write_back(const device::Launcher& launch) const {
        launch.write(bytes_, *tile_.buffer, in_bytes(tile_.offset));
    }

private:
    [[nodiscard]] std::size_t in_bytes(Index pixels) const {
        return static_cast<std::size_t>(pixels) * size_of(tile_.type);
    }

    device::Tile tile_;
    std::vector<std::byte> bytes_;
};

/// The host's side of cl_kernels/segmentation/flood.cl.
class Relaxation {
public:
    Relaxation(const Planner& planner, const Flood& flood, const Node& state, const Node& guide)
        : flood_(flood), program_("segmentation/flood.cl", std::min(planner.tuning()->group, 128)),
          block_(block_for(*planner.tuning(), state.info.shape)) {
        define_neighbours(program_, flood.connectivity, state.info.shape,
                          planner.stored(guide.info.type));
        program_.define("RULE", static_cast<int>(flood.rule))
            .define("STATE", planner.stored(state.info.type))
            .define("BLOCK", int3_of(extents(block_)))
            .define("VOXELS", block_.pixels());
    }

    /// The working memory. It is a multiple of 16.
    [[nodiscard]] std::size_t scratch(const Shape& tile) const {
        return static_cast<std::size_t>(round_up(2 + Grid{tile, block_}.count(), 4)) *
               sizeof(std::uint32_t);
    }

    /// A flood that winds through the image keeps few blocks busy for very long, and one whose
    /// waves chase each other keeps all of them busy. Either could cost the square of the image's
    /// size. So once a flood has had its fair time, the host's priority queue finishes it.
    void settle(const device::Launcher& launch, const device::Tile& state,
                const device::Tile& guide) const {
        if (!relax(launch, state, guide)) {
            HostCopy states(launch, state);
            reference::flood(flood_, HostCopy(launch, guide).view(), states.view());
            states.write_back(launch);
        }
    }

private:
    static Shape block_for(const device::Tuning& tuning, const Shape& image) {
        // Chosen on an NVIDIA H100, and with PoCL on an AMD Zen 4.
        if (tuning.lanes > 1) {
            return image.z > 1 ? Shape{.z = 16, .y = 16, .x = 64} : Shape{.y = 64, .x = 128};
        }
        return image.z > 1 ? Shape{.z = 8, .y = 8, .x = 16} : Shape{.y = 32, .x = 32};
    }

    /// Returns whether nothing can change any more.
    [[nodiscard]] bool relax(const device::Launcher& launch, const device::Tile& state,
                             const device::Tile& guide) const {
        const Grid blocks{state.shape(), block_};
        const Zyx<Index> counts = extents(blocks.under({.shape = blocks.whole}).shape);
        launch(program_, "mark_all", {.count = {1, 1, divide_up(2 + blocks.count(), 1024)}},
               {launch.scratch(), static_cast<std::int32_t>(blocks.count())});

        // Across faces, two colours keep blocks apart. Otherwise each axis doubles their number.
        const bool chequered = flood_.connectivity == 1;
        const Index apart = chequered ? 1 : 2;
        const device::Groups groups{.count = {state.volumes() * divide_up(counts[0], apart),
                                              divide_up(counts[1], apart), divide_up(counts[2], 2)},
                                    .work = 500 * static_cast<double>(block_.pixels())};
        const Index most_rounds = 1024 + counts[0] + counts[1] + counts[2];
        const Index most_visits = (program_.group() == 1 ? 32 : 256) * blocks.count();
        for (Index round = 0; round < most_rounds;) {
            // Asking the device costs a wait, and a round with nothing to do costs little.
            for (const Index end = round + 2 + round / 4; round < end; ++round) {
                for (int colour = 0; colour < (chequered ? 2 : counts[0] > 1 ? 8 : 4); ++colour) {
                    launch(program_, "relax", groups,
                           {state, guide, launch.scratch(), colour, std::int32_t{flood_.rises}});
                }
            }
            std::array<std::uint32_t, 2> totals{};
            launch.read(launch.scratch(), 0, std::as_writable_bytes(std::span(totals)));
            const auto [marked, visited] = totals;
            if (marked == visited || visited > most_visits) {
                return marked == visited;
            }
        }
        return false;
    }

    Flood flood_;
    device::Program program_;
    Shape block_;
};

/// Floods a region and a margin round it, as if that window were all there is.
engine::Step flood_step(const Planner& planner, const Flood& flood, Index margin, const Node& state,
                        const Node& guide) {
    engine::Step step{.inputs = {&state, &guide}, .output = state.info};
    step.needs = [margin, image = state.info.shape](std::size_t, const Region& region) {
        return engine::reach(region, {-margin, -margin, -margin}, {margin, margin, margin}, image,
                             Border::nearest);
    };
    // A window that is larger than the output is flooded in a copy.
    const auto bytes_of_copy = [pixel = size_of(planner.stored(state.info.type))](
                                   const Shape& window, const Shape& output) {
        return window == output ? 0 : static_cast<std::size_t>(window.pixels()) * pixel;
    };
    if (planner.tuning() == nullptr) {
        step.scratch = [=](const Shape& window, const Shape& output) {
            constexpr std::size_t queue_entry = 16;
            return bytes_of_copy(window, output) +
                   static_cast<std::size_t>(volume_of(window).pixels()) * queue_entry;
        };
        step.on_host = [flood](engine::InputWindows inputs, const OutputWindow& output) {
            const InputWindow& before = inputs.front();
            if (before.region() == output.region()) {
                copy(before.pixels, output.pixels);
                reference::flood(flood, inputs.back().pixels, output.pixels);
                return;
            }
            Image window(before.pixels);
            reference::flood(flood, inputs.back().pixels, window);
            const InputWindow after{window.view(), before.origin, before.whole};
            copy(after.crop(output.region()).pixels, output.pixels);
        };
        return step;
    }
    const Relaxation relaxation(planner, flood, state, guide);
    step.scratch = [=](const Shape& window, const Shape& output) {
        return relaxation.scratch(window) + bytes_of_copy(window, output);
    };
    step.on_device = [relaxation, copy = copy_step(planner, state).on_device](
                         const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        const device::Tile& before = inputs.front();
        const bool in_place = before.window == output.window;
        const device::Tile window =
            in_place
                ? output
                : scratch_tile(launch, relaxation.scratch(before.shape()), before, before.type);
        copy(launch, {&before, 1}, window);
        relaxation.settle(launch, window, inputs.back());
        if (!in_place) {
            copy(launch, std::array{window.crop(output.window)}, output);
        }
    };
    return step;
}

} // namespace

const Node& add_flood(Planner& planner, const Flood& flood, const Node& state, const Node& guide) {
    const Shape volume = volume_of(state.info.shape);
    const std::size_t per_pixel = 2 * size_of(state.info.type) + size_of(guide.info.type);
    const auto bytes_of = [&](const Shape& part) {
        return static_cast<std::size_t>(part.pixels()) * per_pixel;
    };
    if (planner.room().grants(volume, bytes_of(volume))) {
        engine::Step step = flood_step(planner, flood, Shape::max_extent, state, guide);
        step.block = volume;
        return planner.add(std::move(step));
    }
    // The wider the margin, the more of its end a tile finds in the first round.
    Index margin = 8;
    for (; margin > 1; margin /= 2) {
        const Index side = 32 * margin;
        const Shape tile{.z = std::min(volume.z, side),
                         .y = std::min(volume.y, side),
                         .x = std::min(volume.x, side)};
        if (planner.room().grants({}, bytes_of(tile))) {
            break;
        }
    }
    const auto round = [flood, margin](Planner& rounds, engine::Nodes images) -> const Node& {
        return rounds.add(flood_step(rounds, flood, margin, *images[0], *images[1]));
    };
    return planner.repeat({round}, std::array{&state, &guide});
}

} // namespace climg::segmentation
