#include "reference/count.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "reference/spans.hpp"

#include <mutex>

namespace climg::reference {

std::vector<std::uint32_t> count(const ConstImageView& image, const Binning& binning) {
    std::vector<std::uint32_t> totals;
    std::mutex mutex;
    parallel_for(image.shape().pixels(), pixels_per_thread, [&](Index begin, Index end) {
        std::vector<std::uint32_t> counts(binning.bins());
        dispatch(image.type(), [&]<class T>(T) {
            for_each_span<T>(image, begin, end, [&](const Position&, std::span<const T> pixels) {
                for (const T pixel : pixels) {
                    if (const Key key = to_key(pixel); binning.keys.holds(key)) {
                        ++counts[binning.bin_of(key)];
                    }
                }
            });
        });
        const std::lock_guard lock(mutex);
        if (totals.empty()) {
            totals = std::move(counts);
        } else {
            std::transform(counts.begin(), counts.end(), totals.begin(), totals.begin(),
                           std::plus<>());
        }
    });
    return totals;
}

std::size_t bytes_to_count(Index pixels, std::size_t bins) {
    const Index threads = std::clamp<Index>(pixels / pixels_per_thread, 1, thread_count());
    return static_cast<std::size_t>(threads) * bins * sizeof(std::uint32_t);
}

} // namespace climg::reference
