#pragma once

#include <climg/device.hpp>

namespace climg::device {

/// The seconds that one launch should take at most. Linux's driver for Intel GPUs stops a launch
/// after 0.64 s, Windows does after 2 s, and a user who presses Ctrl-C should wait for neither.
inline constexpr double moment = 0.1;

/// How fast a device gets through one kernel's work, as Groups::work counts it.
///
/// What a device reports says little about that: a compute unit is 8 lanes on one GPU and 128 on
/// another. So the first launches are sized by a low guess, and later ones by the clock.
class Pace {
public:
    /// `group` is the work-items in one of the kernel's groups.
    Pace(const DeviceInfo& device, int group);

    [[nodiscard]] double seconds_for(double work) const { return work / rate(); }

    /// The most work for one launch.
    [[nodiscard]] double affordable() const;

    /// Whether launches were timed that are long enough to judge the longest by.
    [[nodiscard]] bool is_known() const;

    void record(double work, double seconds);

private:
    [[nodiscard]] double rate() const { return seconds_ > 0 ? work_ / seconds_ : guess_; }

    double guess_;
    double work_ = 0; ///< Of recent timed launches, with their seconds.
    double seconds_ = 0;
    double largest_ = 0;
};

} // namespace climg::device
