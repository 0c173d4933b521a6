// Runs that do not wait for the compiler.

#include "device/machine.hpp"

#include <sys/wait.h>

using namespace climg;

namespace {

/// Runs an operation, checks its pixels, and tells what that took.
Statistics checked_run(const Context& context, const Operation& operation, const Image& input) {
    const Image expected = on_cpu_path(operation, input);
    context.reset_statistics();
    CHECK(difference(context.run(operation, input), expected) == "exact");
    return context.statistics();
}

} // namespace

TEST_CASE("a new radius is answered by the general kernel, and later by its own") {
    const Simulation simulation(layer::m1());
    const Context context;
    const Image input = sample();
    checked_run(context, TopHat{.footprint = box({1, 1})}, input);
    context.wait_for_compiler();

    // The general kernel takes two passes, and the one for this radius only one.
    const Statistics first = checked_run(context, filter, input);
    CHECK(first.launches == 2);
    CHECK(first.compiles == 1);
    context.wait_for_compiler();
    const Statistics later = checked_run(context, filter, input);
    CHECK(later.launches == 1);
    CHECK(later.compiles == 0);
}

TEST_CASE("a Gaussian gives the same bits before and after its own kernel is compiled") {
    const Simulation simulation(layer::m1());
    const Context context;
    const Image input = sample({.z = 11, .y = 40, .x = 150}, PixelType::float32);
    const Gaussian blur{.sigma = 1.5};
    const Image first = context.run(blur, input);
    CHECK(context.statistics().launches == 3);
    context.wait_for_compiler();
    CHECK(difference(context.run(blur, input), first) == "exact");
    CHECK(context.statistics().launches == 3 + 1);
}

TEST_CASE("a run waits for its own kernel if it is told to, or was prepared") {
    const Simulation simulation(layer::m1());
    const Image input = sample();
    CHECK(checked_run(Context({.compile_in_background = false}), filter, input).launches == 1);

    const Context context;
    context.prepare(filter, input.info());
    const Statistics prepared = checked_run(context, filter, input);
    CHECK(prepared.launches == 1);
    CHECK(prepared.compiles == 0);
}

TEST_CASE("a build that fails in the background costs a notice, and no answer") {
    const Simulation simulation(layer::m1());
    std::string notices;
    const Context context(ContextOptions{.log = [&](std::string_view words) { notices += words; }});
    const Image input = sample();
    layer::inject(layer::Fault::build, 1);
    checked_run(context, filter, input);
    context.wait_for_compiler();
    CHECK(layer::heal());
    checked_run(context, filter, input);
    CHECK_THAT(notices, contains("plainer ones are used"));
}

TEST_CASE("a context can end, and a process fork, while the compiler is at work") {
    const Simulation simulation(layer::m1());
    const Image input = sample();
    std::optional<Context> context(std::in_place);
    for (const double radius : {2, 3, 4, 5}) {
        checked_run(*context, Minimum{.footprint = box({radius, radius})}, input);
    }
    const pid_t child = ::fork();
    if (child == 0) {
        ::alarm(20);
        try {
            context->wait_for_compiler();
        } catch (const DeviceError&) {
            context.reset();
            ::_exit(0);
        }
        ::_exit(1);
    }
    context.reset();
    int status = -1;
    REQUIRE(::waitpid(child, &status, 0) == child);
    CHECK(status == 0);
}
