#include "clbench/commands/transfer_verdict.hpp"

#include "common/console.hpp"
#include "core/text.hpp"

#include <algorithm>

namespace climg::bench {

std::string transfer_verdict(const KernelTime& alone, const std::vector<Passage>& passages,
                             double bytes) {
    const double kernel = alone.best;
    const Passage& plain = passages.front();
    const auto added = [kernel](const Passage& passage) {
        return std::max(passage.up + passage.down - 2 * kernel, 0.0);
    };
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
    words += text(" The best way is ", best.name, ": a round trip of ",
                  format_bytes(static_cast<std::size_t>(bytes)), " adds ",
                  added(best) > 0 ? apps::format_duration(added(best)) : "nothing",
                  " to the kernels' ", apps::format_duration(2 * kernel));
    if (&best != &plain) {
        words += text(", where ", plain.name, " adds ", apps::format_duration(added(plain)));
    }
    return words + (free.empty() ? ". Keep images resident between operations." : ".");
}

} // namespace climg::bench
