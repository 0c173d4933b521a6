#include "core/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace climg {

int thread_count() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void in_parallel(int threads, const std::function<void(int thread)>& work) {
    // These futures wait in their destructors, so `work` outlives its threads even if one throws.
    std::vector<std::future<void>> others;
    for (int thread = 1; thread < threads; ++thread) {
        others.push_back(std::async(std::launch::async, std::cref(work), thread));
    }
    work(0);
    for (auto& other : others) {
        other.get();
    }
}

void parallel_for(Index count, Index grain,
                  const std::function<void(Index begin, Index end)>& work) {
    const Index most = count / std::max<Index>(grain, 1);
    const Index threads = most < 2 ? 1 : std::min<Index>(most, thread_count());
    in_parallel(static_cast<int>(threads), [&](int thread) {
        work(count * thread / threads, count * (thread + 1) / threads);
    });
}

} // namespace climg
