#include "ops/statistics/remapping.hpp"

#include "core/pixel.hpp"
#include "ops/statistics/pieces.hpp"
#include "ops/statistics/tables.hpp"

#include <algorithm>

namespace climg::statistics {
namespace {

/// All of a window if one rule serves it, and otherwise each of its volumes.
std::vector<Region> parts_by_rule(const Remapping& remapping, const Region& window) {
    const Shape& shape = window.shape;
    std::vector<Region> parts;
    for (const Position& volume : volumes_of(shape)) {
        parts.push_back({window.origin + volume, {.z = shape.z, .y = shape.y, .x = shape.x}});
    }
    const auto differ = [&](const Region& a, const Region& b) {
        return remapping.settings(a.origin) != remapping.settings(b.origin);
    };
    const bool alike = std::adjacent_find(parts.begin(), parts.end(), differ) == parts.end();
    return alike ? std::vector{window} : parts;
}

} // namespace

const engine::Node& add_remapping(engine::Planner& planner, const engine::Node& input,
                                  const Remapping& remapping) {
    engine::Step step{.inputs = {&input}, .output = input.info};
    step.output.type = remapping.type;
    if (planner.tuning() == nullptr) {
        step.on_host = [remapping](engine::InputWindows inputs, const OutputWindow& output) {
            for (const Region& part :
                 parts_by_rule(remapping, {output.origin, output.pixels.shape()})) {
                const Region within{
                    {.t = part.origin.t - output.origin.t, .c = part.origin.c - output.origin.c},
                    part.shape};
                remapping.on_host(part.origin, inputs.front().pixels.crop(within),
                                  output.pixels.crop(within));
            }
        };
        return planner.add(std::move(step));
    }

    const Pieces pieces(*planner.tuning());
    const PixelType stored = planner.stored(remapping.type);
    device::Program program =
        pieces.program("statistics/remap.cl", planner.stored(input.info.type));
    program.define("OUTPUT", is_float(stored) ? stored : bits_of(stored))
        .define("MASK", remapping.is_mask)
        .define("REAL", remapping.real)
        .define("LIFT", is_signed(stored) ? "((OUTPUT)1 << (OUTPUT_BITS - 1))" : "0");
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& output) {
        for (const Region& part : parts_by_rule(remapping, output.window)) {
            const std::array tiles{inputs.front().crop(part), output.crop(part)};
            const Rows rows(tiles);
            launch(program, "remap", pieces.cover(rows.size, remapping.is_mask ? 4 : 20),
                   {rows.size, *tiles[0].buffer, rows.places[0], *tiles[1].buffer, rows.places[1],
                    remapping.settings(part.origin)});
        }
    };
    return planner.add(std::move(step));
}

} // namespace climg::statistics
