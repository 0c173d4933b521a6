#include "clbench/terminal/device_facts.hpp"

#include "clbench/results/results.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace climg::bench {

std::string device_title(const DeviceInfo& device) {
    if (device.kind == DeviceKind::reference) {
        return text("none: the CPU path, on ",
                    format_count(static_cast<std::size_t>(thread_count()), "thread"));
    }
    return text(device.name, " (", device.kind, ", ", device.platform, ')');
}

Facts device_facts(const DeviceInfo& device) {
    return {
        {"Kind",
         text(device.kind, ", ",
              format_count(static_cast<std::size_t>(device.compute_units), "compute unit"))},
        {"Platform", text(device.platform, ", driver ", device.driver)},
        {"Version", device.version},
        {"Memory", text(format_bytes(device.memory),
                        device.shares_memory ? ", shared with the host" : " of its own",
                        "; largest buffer ", format_bytes(device.largest_buffer))},
        {"Groups", text("up to ", format_count(device.largest_group, "work-item"), " and ",
                        format_bytes(device.local_memory), " of local memory")},
        {"Doubles", device.has_double ? "yes" : "no: float64 work is done in float32"},
    };
}

Facts build_facts() {
    const Results run = begin_results({});
    const Machine& machine = run.machine;
    return {{"libclimg", text(CLIMG_VERSION, ", commit ", run.commit.id.substr(0, 12),
                              run.commit.dirty ? " with changes" : "")},
            {"System", text(machine.system, ' ', machine.release, ' ', machine.architecture, ", ",
                            machine.processor)}};
}

} // namespace climg::bench
