#include "clbench/results/transfer_verdict.hpp"

#include "clbench/results/statistics.hpp"
#include "common/console.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace climg::bench {

double Transfers::added(const Passage& passage) const {
    return std::max(passage.up + passage.down - 2 * kernel.best, 0.0);
}

std::optional<Transfers> largest_transfers(const std::vector<Benchmark>& benchmarks) {
    Transfers largest;
    for (const Benchmark& up : benchmarks) {
        if (!up.parameter("direction").empty() && !up.verified) {
            return std::nullopt;
        }
        const double bytes = up.figure("bytes").value_or(0);
        const auto down =
            std::find_if(benchmarks.begin(), benchmarks.end(), [&](const auto& other) {
                return other.parameter("direction") == "down" && other.mode == up.mode &&
                       other.figure("bytes") == bytes;
            });
        if (up.parameter("direction") != "up" || bytes < largest.bytes ||
            down == benchmarks.end()) {
            continue;
        }
        if (bytes > largest.bytes) {
            largest = {.bytes = bytes};
        }
        if (up.mode == kernel_mode) {
            largest.kernel = {up.timing.min(), summarize(up.timing.samples).upper_quartile};
        } else {
            largest.passages.push_back({up.mode, up.timing.min(), down->timing.min()});
        }
    }
    return largest.passages.empty() || largest.kernel.best == 0 ? std::nullopt
                                                                : std::optional(largest);
}

std::string transfer_verdict(const Transfers& transfers) {
    const auto& [alone, passages, bytes] = transfers;
    const double kernel = alone.best;
    const Passage& plain = passages.front();
    // The kernel is itself a copy at the device's best rate, so any copy would add about as much
    // again. Where kernels are slow, the plain route is the better measure of what a copy costs.
    const auto is_free = [&](const Passage& passage) {
        return passage.up - kernel < std::min(kernel, plain.up - kernel) / 2 &&
               passage.down - kernel < std::min(kernel, plain.down - kernel) / 2;
    };
    std::vector<std::string> free;
    for (auto passage = passages.begin() + 1; passage != passages.end(); ++passage) {
        if (is_free(*passage)) {
            free.push_back(passage->name);
        }
    }
    const Passage& best =
        *std::min_element(passages.begin(), passages.end(), [](const Passage& a, const Passage& b) {
            return a.up + a.down < b.up + b.down;
        });

    if (free.empty() && alone.slow > 1.3 * kernel &&
        std::max(best.up, best.down) < 1.5 * alone.slow) {
        return text("Cannot tell: the kernel alone took from ", apps::format_duration(kernel),
                    " to ", apps::format_duration(alone.slow),
                    ", which would hide a copy. Try again when the machine is idle.");
    }
    std::string words = free.empty()
                            ? "No: this machine copies images to the device and back."
                            : text("Yes: this machine moves images for free when they are ",
                                   join(free, " or "), '.');
    words +=
        text(" The best way is ", best.name, ": a round trip of ",
             format_bytes(static_cast<std::size_t>(bytes)), " adds ",
             transfers.added(best) > 0 ? apps::format_duration(transfers.added(best)) : "nothing",
             " to the kernels' ", apps::format_duration(2 * kernel));
    if (&best != &plain) {
        words +=
            text(", where ", plain.name, " adds ", apps::format_duration(transfers.added(plain)));
    }
    return words + (free.empty() ? ". Keep images resident between operations." : ".");
}

} // namespace climg::bench
