#include "clbench/timing/ceilings.hpp"

#include "clbench/timing/measure.hpp"
#include "core/memory.hpp"
#include "device/probe.hpp"
#include "engine/runtime.hpp"

#include <algorithm>
#include <bit>

namespace climg::bench {

std::size_t probe_bytes(const DeviceInfo& device, std::size_t budget, std::size_t buffers) {
    const std::size_t room = budget > 0 ? budget : std::min(device.memory, physical_memory()) / 2;
    const std::size_t bytes =
        std::min({std::size_t{256} << 20, device.largest_buffer, room / buffers});
    return std::max(std::bit_floor(bytes), page_size);
}

Ceilings measure_ceilings(const Context& context, std::size_t budget) {
    const device::Probe probe(engine::Access::runtime(context).device());
    const Pace pace{.seconds = 0.05};
    const std::size_t bytes = probe_bytes(context.device(), budget, 2);
    const double launch = measure(probe.launch(), pace).median();
    const double copy = measure(probe.copy(bytes), pace).median();
    // A copy so small that the launch is most of it says little, and must not come out as no time.
    return {.launch_seconds = launch,
            .bandwidth = 2 * static_cast<double>(bytes) / std::max(copy - launch, copy / 2)};
}

} // namespace climg::bench
