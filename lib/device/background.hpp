#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace climg::device {

/// Does jobs one at a time on a thread of its own, which exists only while there are any. The
/// newest goes first, since that is where a slider has come to rest.
class Background {
public:
    Background() = default;
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    ~Background() { abandon(); }

    /// The job must not throw.
    void add(std::function<void()> job);

    /// Waits for all jobs.
    void finish();

    /// Drops the jobs that have not begun, and waits for the one that has.
    void abandon();

private:
    void work();

    std::mutex mutex_;
    std::condition_variable rested_;
    std::vector<std::function<void()>> waiting_;
    bool working_ = false;
    std::thread thread_;
};

} // namespace climg::device
