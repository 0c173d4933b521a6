#include "device/pace.hpp"

#include <algorithm>

namespace climg::device {
namespace {

/// Operations a second on one compute unit. An execution unit of Intel's GPUs, the smallest that
/// any driver counts, has 8 lanes at about 1 GHz, and so a peak of eight times this.
constexpr double cautious_rate = 1e9;

/// A GPU runs up to this many work-items in step, and smaller groups leave the other lanes idle.
constexpr int lanes_in_step = 32;

/// A launch may be this many times larger than any that was timed.
constexpr double growth = 8;

} // namespace

Pace::Pace(const DeviceInfo& device, int group)
    : guess_(cautious_rate * std::max(device.compute_units, 1)) {
    if (device.kind != DeviceKind::cpu) {
        guess_ *= static_cast<double>(std::min(group, lanes_in_step)) / lanes_in_step;
    }
}

double Pace::affordable() const {
    return std::min(moment * rate(), std::max(moment * guess_, growth * largest_));
}

bool Pace::is_known() const {
    return moment * rate() <= growth * largest_;
}

void Pace::record(double work, double seconds) {
    // Older launches count for less and less, and for nothing once one has overrun.
    const double kept = seconds > 2 * moment ? 0 : 0.9;
    work_ = kept * work_ + work;
    seconds_ = kept * seconds_ + seconds;
    largest_ = std::max(largest_, work);
}

} // namespace climg::device
