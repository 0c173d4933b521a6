#include "device/background.hpp"

namespace climg::device {

void Background::add(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(job));
    if (!working_) {
        if (thread_.joinable()) {
            thread_.join();
        }
        thread_ = std::thread([this] { work(); });
        working_ = true;
    }
}

void Background::finish() {
    std::unique_lock lock(mutex_);
    rested_.wait(lock, [this] { return !working_; });
    if (thread_.joinable()) {
        thread_.join();
    }
}

void Background::abandon() {
    {
        const std::lock_guard lock(mutex_);
        waiting_.clear();
    }
    finish();
}

void Background::work() {
    std::unique_lock lock(mutex_);
    while (!waiting_.empty()) {
        const std::function<void()> job = std::move(waiting_.back());
        waiting_.pop_back();
        lock.unlock();
        job();
        lock.lock();
    }
    working_ = false;
    rested_.notify_all();
}

} // namespace climg::device
