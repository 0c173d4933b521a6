// Every call that a run makes to the driver fails in turn. The caller must get the right pixels or
// a typed error, and nothing may leak.

#include "device/machine.hpp"
#include "support/stages.hpp"

#include <climg/opencl.hpp>

using namespace climg;
using layer::Fault;

namespace {

enum class Use { whole, pooled, tiled, resident, adopted };

Image perform(Use use, const Context& context, const Operation& operation, const Image& input) {
    switch (use) {
    case Use::whole: return context.run(operation, input);
    case Use::pooled: {
        const Image pooled(input.view(), context.allocator());
        Image result = context.run(operation, pooled);
        CHECK(difference(pooled, input) == "exact");
        return result;
    }
    case Use::adopted:
        return context.run(operation, context.upload(Image(input.view(), context.allocator())))
            .download();
    case Use::tiled: return context.run(operation, input, {.memory = 3 * input.info().bytes()});
    case Use::resident: break;
    }
    return context.run(operation, context.upload(input)).download();
}

struct Tally {
    int strikes = 0;
    int errors = 0;
};

/// A device that is lost, or that has refused a program, is not the same again. For other faults
/// one context serves throughout, which shows that it recovers.
Tally sweep(Use use, Fault fault, bool lasting, const Operation& operation = filter | filter,
            const Image& input = sample()) {
    const Image expected = on_cpu_path(operation, input);
    const bool spoils = fault == Fault::lost || fault == Fault::build || fault == Fault::kernel;
    std::optional<Context> context;
    for (Tally tally;; ++tally.strikes) {
        CAPTURE(use, fault, lasting, tally.strikes);
        if (spoils || !context) {
            context = new_device();
        }
        context->trim();
        layer::inject(fault, tally.strikes, lasting);
        try {
            const Image result = perform(use, *context, operation, input);
            CHECK(difference(result, expected) == "exact");
        } catch (const OutOfMemory&) {
            ++tally.errors;
        } catch (const DeviceError&) {
            ++tally.errors;
        }
        if (spoils) {
            context.reset();
        }
        if (!layer::heal()) {
            return tally;
        }
        if (context) {
            CHECK(difference(perform(use, *context, operation, input), expected) == "exact");
        }
    }
}

} // namespace

TEST_CASE("a run from host to host recovers from one fault anywhere") {
    const layer::Profile profile = GENERATE(layer::m1(), layer::discrete(), layer::copying());
    const Use use = GENERATE(Use::whole, Use::pooled, Use::tiled);
    const Fault fault = GENERATE(Fault::allocation, Fault::enqueue, Fault::finish, Fault::command);
    CAPTURE(profile.name, use, fault);
    const Simulation simulation(profile);
    const Tally tally = sweep(use, fault, false);
    CHECK(tally.strikes > 0);
    CHECK(tally.errors == 0);
}

TEST_CASE("a run in stages recovers from one fault in any of them") {
    const layer::Profile profile = GENERATE(layer::m1(), layer::discrete());
    const Use use = GENERATE(Use::whole, Use::tiled);
    const Fault fault = GENERATE(Fault::allocation, Fault::enqueue, Fault::finish, Fault::command);
    CAPTURE(profile.name, use, fault);
    const Simulation simulation(profile);
    const Branch mask = Branch::input() | kept(filter) | Threshold{};
    // The sweep's time goes with the square of a run's calls, so this flood takes long strides. It
    // settles in its third round, which is the first that may leave tiles out.
    const Operation staged =
        combine(flood({4, 12}), {mask | Minimum{.footprint = box({0, 1})}, mask});
    const Tally tally =
        sweep(use, fault, false, staged, sample({.y = 24, .x = 128}, PixelType::uint8));
    CHECK(tally.strikes > 0);
    CHECK(tally.errors == 0);
}

TEST_CASE("a plainer variant stands in for a kernel that the driver refuses") {
    const Simulation simulation(layer::m1());
    const Tally tally =
        sweep(GENERATE(Use::whole, Use::resident), GENERATE(Fault::build, Fault::kernel), false);
    CHECK(tally.strikes > 0);
    CHECK(tally.errors == 0);
}

TEST_CASE("resident work gives the right pixels or an error, whichever call fails") {
    const layer::Profile profile = GENERATE(layer::m1(), layer::discrete(), layer::copying());
    const Fault fault = GENERATE(Fault::allocation, Fault::enqueue, Fault::finish, Fault::command);
    CAPTURE(profile.name);
    const Simulation simulation(profile);
    CHECK(sweep(GENERATE(Use::resident, Use::adopted), fault, GENERATE(false, true)).strikes > 0);
}

TEST_CASE("a fault that does not pass ends in a typed error") {
    const layer::Profile profile = GENERATE(layer::m1(), layer::discrete());
    const Fault fault = GENERATE(Fault::allocation, Fault::enqueue, Fault::finish, Fault::command,
                                 Fault::build, Fault::kernel);
    CAPTURE(profile.name, fault);
    const Simulation simulation(profile);
    CHECK(sweep(Use::tiled, fault, true).errors > 0);
}

TEST_CASE("a device that is lost at any moment gives a typed error") {
    const layer::Profile profile = GENERATE(layer::m1(), layer::discrete());
    const Use use = GENERATE(Use::pooled, Use::tiled, Use::resident);
    CAPTURE(profile.name, use);
    const Simulation simulation(profile);
    CHECK(sweep(use, Fault::lost, true).errors > 0);
}

TEST_CASE("an image whose kernel never ran stays unreadable, and so does what is made from it") {
    const Simulation simulation(GENERATE(layer::m1(), layer::discrete()));
    const Context context = new_device();
    const Image input = sample();
    const DeviceImage resident = context.upload(input);
    context.synchronize();
    layer::inject(GENERATE(Fault::finish, Fault::command), 0);
    const DeviceImage spoiled = context.run(filter, resident);
    CHECK_THROWS_AS(context.synchronize(), Error);
    CHECK_THROWS_AS(spoiled.download(), Error);
    CHECK_THROWS_AS(context.run(filter, spoiled).download(), Error);
    CHECK(difference(context.run(filter, resident).download(), on_cpu_path(filter, input)) ==
          "exact");
}

TEST_CASE("a failure is remembered through any number of launches that nobody waits for") {
    const Simulation simulation(layer::m1());
    const Context context = new_device();
    const DeviceImage resident = context.upload(sample({.y = 8, .x = 8}));
    context.synchronize();
    layer::inject(Fault::command, 0);
    const DeviceImage spoiled = context.run(filter, resident);
    for (int i = 0; i < 200; ++i) {
        static_cast<void>(context.run(filter, resident));
        clFinish(opencl::queue(context));
    }
    const std::vector<std::string> objects = layer::alive();
    CHECK(std::count(objects.begin(), objects.end(), "event") < 100);
    CHECK_THROWS_WITH(spoiled.download(), contains("cannot run the kernel"));
}

TEST_CASE("a callback that waits on the context cannot hide a failure from the run") {
    const Simulation simulation(layer::discrete());
    const Context context = new_device();
    const Image input = sample();
    const DeviceImage resident = context.upload(input);
    context.synchronize();
    const auto swallow = [&](double) {
        try {
            context.synchronize();
        } catch (const DeviceError&) { // NOLINT(bugprone-empty-catch)
        }
        return true;
    };
    layer::inject(Fault::command, 0);
    const DeviceImage result = context.run(filter, resident, {.progress = swallow});
    CHECK(layer::heal());
    CHECK(difference(result.download(), on_cpu_path(filter, input)) == "exact");
}

TEST_CASE("an error quotes what the driver told the context's callback") {
    const Simulation simulation(layer::m1());
    const Image input = sample();
    layer::inject(GENERATE(Fault::kernel, Fault::allocation), 0, true);
    CHECK_THROWS_WITH(new_device().run(filter, input),
                      contains("the simulated driver's own words"));
}

TEST_CASE("a device with less memory than it reports is served in smaller tiles") {
    layer::Profile profile = layer::discrete();
    const Simulation simulation(profile);
    const Context context = new_device();
    profile.memory = std::size_t{1} << 20;
    layer::pose_as({{profile}});
    const Image input = sample({.z = 2, .y = 600, .x = 700});
    Image output(input.info());
    context.run(filter, input, output);
    CHECK(context.statistics().retries > 0);
    CHECK(difference(output, on_cpu_path(filter, input)) == "exact");
}
