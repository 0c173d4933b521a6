// The suite itself: that each of its comparisons can fail, and what its cases depend on.

#include "common/conformance.hpp"
#include "core/border.hpp"
#include "core/pixel.hpp"
#include "engine/recipe.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

#include <set>

using namespace climg;

namespace {

/// What a device is asked to copy.
struct Circumstances {
    std::string_view variant;
    climg::device::Tile input;
};

/// The failures of an operation that copies its input, but does nothing where `skips` says so.
std::string failures_if(const std::function<bool(const Circumstances&)>& skips) {
    const auto plan = [skips](engine::Planner& planner,
                              engine::Nodes inputs) -> const engine::Node& {
        engine::Step step = engine::copy_step(planner, *inputs.front());
        if (const climg::device::Tuning* tuning = planner.tuning()) {
            step.on_device = [=, copy = step.on_device](const device::Launcher& launcher,
                                                        engine::Tiles tiles,
                                                        const climg::device::Tile& output) {
                if (!skips({tuning->name, tiles.front()})) {
                    copy(launcher, tiles, output);
                }
            };
        }
        return planner.add(std::move(step));
    };
    const ops::Entry entry{.name = "copy",
                           .summary = "",
                           .parameters = {},
                           .build = [=](const auto&) { return engine::make_operation(1, plan); },
                           .accuracy = [](const auto&) { return ops::Accuracy::exact; },
                           .examples = {{}}};
    const apps::Case checked{.example = {}, .input = {.shape = {.z = 5, .y = 40, .x = 50}}};
    apps::ConformanceResult result;
    apps::check_case(::device(), entry, checked, {}, result);
    return join(result.failures, "\n");
}

} // namespace

TEST_CASE("the suite notices a fault in any one variant, in tiles alone, or on resident images") {
    CHECK(failures_if([](const auto&) { return false; }).empty());

    for (const std::string& variant : ::device().variants()) {
        CHECK_THAT(failures_if([&](const Circumstances& now) { return now.variant == variant; }),
                   contains("variant " + variant + ", against the CPU path"));
    }
    const auto in_tiles = [](const Circumstances& now) {
        return now.input.shape() != now.input.whole;
    };
    CHECK_THAT(failures_if(in_tiles),
               contains("tiled against untiled") && !contains("against the CPU path"));

    // The resident run is the first whole one after the tiled ones.
    bool was_tiled = false;
    const auto resident = [&](const Circumstances& now) {
        return std::exchange(was_tiled, in_tiles(now)) && !in_tiles(now);
    };
    CHECK_THAT(failures_if(resident), contains("resident against host"));
}

TEST_CASE("the suite refuses a bound that any result would meet") {
    ops::Entry entry = ops::find_entry("calc");
    entry.accuracy = [](const auto&) { return ops::Accuracy::of_input; };
    const apps::Case narrowing{.example = {{"expression", "image"}, {"type", "int16"}},
                               .input = {.shape = {.x = 50}, .type = PixelType::int64}};
    apps::ConformanceResult result;
    apps::check_case(cpu_path(), entry, narrowing, {}, result);
    CHECK_THAT(join(result.failures, "\n"), contains("lets any result pass"));
}

TEST_CASE("an operation's cases follow from its entry alone, wherever that stands") {
    const auto first_case = [](const ops::Entry& entry) {
        return apps::describe(entry, apps::make_cases(entry, apps::Effort::normal).front());
    };
    ops::Entry entry = ops::find_entry("gaussian");
    // A report of a failure must mean the same case after other operations have been added.
    CHECK(first_case(entry) ==
          "gaussian --border=wrap --fill=-77 --sigma=0.2um on 9x67x1 int16 (seed 4575)");
    entry.name = "unregistered";
    CHECK_THAT(first_case(entry), !contains("seed 4575"));
}

TEST_CASE("between them, the cases meet every pixel type, border and order") {
    std::set<PixelType> types;
    std::map<std::string, std::set<std::string>> values;
    for (const ops::Entry& entry : ops::registry()) {
        for (const apps::Case& checked : apps::make_cases(entry, apps::Effort::normal)) {
            types.insert(checked.input.type);
            for (const auto& [name, value] : checked.example) {
                values[name].insert(value);
            }
        }
    }
    CHECK(types.size() == all_pixel_types.size());
    CHECK(values["border"].size() == all_borders.size());
    for (int order = 0; order <= 5; ++order) {
        CHECK(values["order"].contains(text(order)));
    }
}
