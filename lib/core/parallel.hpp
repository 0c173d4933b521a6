#pragma once

#include <climg/shape.hpp>

#include <functional>

namespace climg {

/// The processors that this process may use.
int thread_count();

/// Calls `work(0)` to `work(threads - 1)` at the same time, the first on this thread, and rethrows
/// the first exception once all have returned. No thread outlives the call, so fork() is safe.
void in_parallel(int threads, const std::function<void(int thread)>& work);

/// Cuts [0, count) into one range a thread, each of at least `grain` items.
void parallel_for(Index count, Index grain,
                  const std::function<void(Index begin, Index end)>& work);

} // namespace climg
