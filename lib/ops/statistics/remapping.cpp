#include "ops/statistics/remapping.hpp"

#include "core/channels.hpp"
#include "core/pixel.hpp"
#include "ops/statistics/pieces.hpp"
#include "reference/remap.hpp"

#include <algorithm>

namespace climg::statistics {
namespace {

/// All of a window if one rule serves it, and otherwise each of its volumes.
std::vector<Region> parts_by_rule(const Remapping& remapping, const Region& window) {
    const std::vector<Region> parts = volumes_in(window);
    const auto differ = [&](const Region& a, const Region& b) {
        return remapping.settings(a.origin) != remapping.settings(b.origin);
    };
    const bool alike = std::adjacent_find(parts.begin(), parts.end(), differ) == parts.end();
    return alike ? std::vector{window} : parts;
}

Remapping masking(const std::function<KeyRange(const Position&)>& foreground) {
    Remapping remapping{.type = PixelType::uint8, .is_mask = true};
    remapping.settings = [foreground](const Position& at) {
        const KeyRange keys = foreground(at);
        return Remapping::Settings{keys.first, keys.last};
    };
    remapping.on_host = [foreground](const Position& at, const ConstImageView& from,
                                     const ImageView& to) {
        reference::mask(foreground(at), from, to);
    };
    return remapping;
}

/// It compares keys, as remap.cl does, since a device may take a denormal float for 0.
device::Ending::Link mask_link(PixelType type, const KeyRange& foreground) {
    const auto write = [type](std::size_t first) {
        const std::string_view word = device::type_name(bits_of(type));
        const std::string top = text("((", word, ")1 << ", 8 * size_of(type) - 1, ')');
        const std::string key =
            is_float(type) ? text("(bits < ", top, " ? bits ^ ", top, " : ~bits) - (((", word,
                                  ")1 << ", type == PixelType::float32 ? 23 : 52, ") - 1)")
                           : text("bits ^ ", is_signed(type) ? top : "0");
        return text("const ", word, " bits = as_", word, "(made), key = ", key,
                    "; const uchar result = (key >= (", word, ")numbers.s", first, ") & (key <= (",
                    word, ")numbers.s", first + 1, ");");
    };
    return {PixelType::uint8, {foreground.first, foreground.last}, text("mask ", type), write};
}

} // namespace

const engine::Node& add_remapping(engine::Planner& planner, const engine::Node& input,
                                  const Remapping& remapping) {
    engine::Step step{.inputs = {&input}, .output = input.info};
    step.output.type = remapping.type;
    forget_ranges(step.output);
    if (planner.tuning() == nullptr) {
        step.on_host = [remapping](engine::InputWindows inputs, const OutputWindow& output) {
            for (const Region& part : parts_by_rule(remapping, output.region())) {
                remapping.on_host(part.origin, inputs.front().crop(part).pixels,
                                  output.crop(part).pixels);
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
    step.as_ending = remapping.as_ending;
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

const engine::Node& add_mask(engine::Planner& planner, const engine::Node& input,
                             const std::function<KeyRange(const Position&)>& foreground) {
    return add_remapping(planner, input, masking(foreground));
}

const engine::Node& add_mask(engine::Planner& planner, const engine::Node& input,
                             const KeyRange& foreground) {
    Remapping remapping = masking([foreground](const Position&) { return foreground; });
    remapping.as_ending = std::make_shared<device::Ending::Link>(
        mask_link(planner.stored(input.info.type), foreground));
    return add_remapping(planner, input, remapping);
}

} // namespace climg::statistics
