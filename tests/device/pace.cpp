// Long work goes in launches that no watchdog minds, however fast the device really is.

#include "device/pace.hpp"
#include "device/machine.hpp"

#include <climg/opencl.hpp>

using namespace climg;

namespace {

/// Only the launches matter here, and this device spares the time of running them. A busy machine
/// makes it seem slower still, which only shortens its launches.
layer::Profile taking(double seconds_an_item) {
    layer::Profile profile = layer::miscompiling();
    profile.seconds_an_item = seconds_an_item;
    return profile;
}

layer::Traffic long_work(const Context& context, const RunOptions& options = {}) {
    const DeviceImage input = context.upload(Image({.y = 2048, .x = 4096}, PixelType::uint8));
    context.synchronize();
    layer::take_traffic();
    static_cast<void>(context.run(Maximum{.footprint = ball(150)}, input, options));
    return layer::take_traffic();
}

} // namespace

TEST_CASE("launches are sized by the pace that a device is seen to keep") {
    // The whole work takes two seconds, on devices that differ in nothing they report.
    constexpr double items = 1 << 20;
    constexpr double intel_watchdog = 0.64;
    const Simulation simulation(taking(2 / items));
    const layer::Traffic slow = long_work(new_device());
    CHECK(static_cast<double>(slow.largest_launch) * 2 / items < intel_watchdog);

    layer::pose_as({{taking(0)}});
    const layer::Traffic fast = long_work(new_device());
    CHECK(fast.largest_launch > 2 * slow.largest_launch);
}

TEST_CASE("resident work waits no more once a kernel's pace is known") {
    const Simulation simulation(taking(1e-6));
    const Context context = new_device();
    CHECK(long_work(context).waits > 0);
    const layer::Traffic again = long_work(context);
    CHECK(again.launches > 1);
    CHECK(again.waits == 0);
}

TEST_CASE("resident work never waits on a queue that the application can hold up") {
    const Simulation simulation(taking(0));
    const Context lender = new_device();
    cl_command_queue queue = opencl::queue(lender);
    for (const Context& context : {lender, opencl::adopt(queue)}) {
        const layer::Traffic traffic = long_work(context);
        CHECK(traffic.launches > 1);
        CHECK(traffic.waits == 0);
    }
}

TEST_CASE("a kernel whose groups are single work-items is expected to be slow on a GPU") {
    const DeviceInfo gpu{.kind = DeviceKind::integrated_gpu, .compute_units = 96};
    CHECK(32 * device::Pace(gpu, 1).affordable() == device::Pace(gpu, 256).affordable());
}

TEST_CASE("a launch that overruns shortens the next ones at once") {
    device::Pace pace({.kind = DeviceKind::discrete_gpu, .compute_units = 8}, 256);
    for (int i = 0; i < 20; ++i) {
        pace.record(1e10, 0.1);
    }
    CHECK(pace.affordable() == Approx(1e10));
    pace.record(1e10, 1);
    CHECK(pace.affordable() == Approx(1e9));
}
