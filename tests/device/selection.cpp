// Which device a context gets, and what it does without doubles.

#include "device/machine.hpp"

using namespace climg;

namespace {

/// Listed worst first, behind a platform that fails.
const layer::Machine workstation{
    .devices = {layer::groups_of_one(), layer::m1(), layer::discrete()}, .broken_platform = true};

Log into(std::vector<std::string>& notices) {
    return [&notices](std::string_view notice) { notices.emplace_back(notice); };
}

} // namespace

TEST_CASE("devices are listed best first, and a failing platform is skipped") {
    const Simulation simulation(workstation);
    const std::vector<DeviceInfo> found = devices();
    CHECK(found[0].kind == DeviceKind::discrete_gpu);
    CHECK(found[1].kind == DeviceKind::integrated_gpu);
    CHECK(found[2].kind == DeviceKind::cpu);
    CHECK(Context().device().name == layer::discrete().name);
}

TEST_CASE("child processes are left the whole list of drivers") {
    const Simulation simulation(workstation);
    const std::string drivers = "libprocessor.so:libgraphics.so";
    const Variable variable("OCL_ICD_FILENAMES", drivers);
    CHECK(devices().size() == 3);
    CHECK(std::getenv("OCL_ICD_FILENAMES") == drivers);
}

TEST_CASE("an M1 is known for what it is") {
    const Simulation simulation(layer::m1());
    const DeviceInfo device = Context().device();
    CHECK_FALSE(device.has_double);
    CHECK(device.shares_memory);
    CHECK(device.largest_group == 256);
    CHECK(device.local_memory == 32768);
}

TEST_CASE("a selector is an index, a kind, or part of a name in any case") {
    const Simulation simulation(workstation);
    CHECK(Context(1).device().index == 1);
    CHECK(Context("2").device().index == 2);
    CHECK(Context("gpu").device().index == 0);
    CHECK(Context("cpu").device().index == 2);
    CHECK(Context("m1").device().index == 1);
    CHECK(Context("PORTABLE").device().index == 0);
    CHECK(Context("reference").device().kind == DeviceKind::reference);
}

TEST_CASE("CLIMG_DEVICE chooses unless the caller does") {
    const Simulation simulation(workstation);
    const Variable variable("CLIMG_DEVICE", "cpu");
    CHECK(Context().device().index == 2);
    CHECK(Context("m1").device().index == 1);
}

TEST_CASE("a selector that matches nothing is an error that lists what exists") {
    const Simulation simulation(layer::m1());
    const std::string selector = GENERATE("1", "-1", "cpu", "voodoo", "99999999999999999999999");
    CHECK_THROWS_AS(Context(selector), InvalidArgument);
    CHECK_THROWS_WITH(Context(selector), contains(selector) && contains(layer::m1().name));
}

TEST_CASE("with no device the CPU path serves, with one notice") {
    const Simulation simulation(layer::Machine{.broken_platform = true});
    std::vector<std::string> notices;
    const Context context({.log = into(notices)});
    const Image input = sample();
    CHECK(context.device().kind == DeviceKind::reference);
    CHECK(difference(context.run(filter, context.upload(input)).download(),
                     on_cpu_path(filter, input)) == "exact");
    REQUIRE(notices.size() == 1);
    CHECK_THAT(notices[0], contains("CPU"));
    CHECK_THROWS_AS(Context("gpu"), InvalidArgument);
}

TEST_CASE("without doubles, float64 work is done in float32 with one notice") {
    const bool forced = GENERATE(false, true);
    const Simulation simulation(forced ? layer::discrete() : layer::m1());
    std::vector<std::string> notices;
    const Context context(
        {.precision = forced ? Precision::float32 : Precision::automatic, .log = into(notices)});
    const Maximum maximum{.footprint = box({1, 1})};
    const Image input = sample({.y = 20, .x = 30}, PixelType::float64);
    Image rounded = input;
    apps::round_to_float(rounded);
    const Image expected = on_cpu_path(maximum, rounded);
    REQUIRE(difference(expected, on_cpu_path(maximum, input)) != "exact");

    CHECK(difference(context.run(maximum, input), expected) == "exact");
    CHECK(difference(context.run(maximum, context.upload(input)).download(), expected) == "exact");
    REQUIRE(notices.size() == 1);
    CHECK_THAT(notices[0], contains("double") && contains("float"));
}

TEST_CASE("insisting on doubles is an error only for work that needs them") {
    const Simulation simulation(layer::m1());
    const Context context({.precision = Precision::float64});
    const Image doubles = sample({.y = 20, .x = 30}, PixelType::float64);
    CHECK_THROWS_AS(context.run(filter, doubles), DeviceError);
    const Image input = sample();
    CHECK(difference(context.run(filter, input), on_cpu_path(filter, input)) == "exact");
}
