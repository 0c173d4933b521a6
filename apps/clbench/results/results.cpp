#include "clbench/results/results.hpp"

#include "core/parallel.hpp"
#include "core/text.hpp"

#include <sys/utsname.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#include <array>
#include <ctime>
#include <fstream>

namespace climg::bench {
namespace {

std::string processor_name() {
#ifdef __APPLE__
    std::array<char, 256> name{};
    std::size_t size = name.size() - 1;
    sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0);
    return name.data();
#else
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("model name")) {
            return std::string(trim(line.substr(line.find(':') + 1)));
        }
    }
    return "";
#endif
}

std::string utc_now() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    gmtime_r(&now, &parts);
    std::array<char, 32> digits{};
    return {digits.data(),
            std::strftime(digits.data(), digits.size(), "%Y-%m-%dT%H:%M:%S+00:00", &parts)};
}

Machine this_machine() {
    utsname names{};
    uname(&names);
    const std::string processor = processor_name();
    return {.node = names.nodename,
            .system = names.sysname,
            .release = names.release,
            .architecture = names.machine,
            .processor = processor.empty() ? names.machine : processor,
            .threads = thread_count()};
}

} // namespace

std::string Benchmark::parameter(const std::string& key) const {
    const auto found = parameters.find(key);
    return found != parameters.end() ? found->second : "";
}

std::optional<double> Benchmark::figure(const std::string& key) const {
    const auto found = figures.find(key);
    const bool usable = found != figures.end() && found->second > 1e-12 && found->second < 1e18;
    return usable ? std::optional(found->second) : std::nullopt;
}

Results begin_results(const DeviceInfo& device) {
    return {.machine = this_machine(),
            .device = device,
            .commit = this_commit(),
            .datetime = utc_now()};
}

} // namespace climg::bench
