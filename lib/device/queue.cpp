#include "device/queue.hpp"

#include "device/pace.hpp"

#include <utility>

namespace climg::device {
namespace {

/// Above 0 while the command is under way, and below 0 if it failed.
cl_int status_of(const cl::Event& event) {
    cl_int status = CL_COMPLETE;
    const cl_int asked = event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
    return asked == CL_SUCCESS ? status : asked;
}

} // namespace

cl_int outcome(const cl::Event& event) {
    const cl_int status = event() == nullptr ? CL_COMPLETE : status_of(event);
    if (status <= CL_COMPLETE) {
        return status;
    }
    // The event names the cause, where the wait only says that something failed.
    const cl_int waited = event.wait();
    const cl_int ended = status_of(event);
    return ended < CL_COMPLETE ? ended : waited;
}

cl::Event Queue::post(std::string_view action, const Command& command, double seconds) {
    const std::lock_guard lock(mutex_);
    // Where no event is needed to learn of failures, a few still serve wait_a_moment().
    const bool watched = !waits_report_failures_ || seconds_since_event_ + seconds > moment / 2;
    cl::Event event;
    check(command(handle(), watched ? &event() : nullptr), action);
    seconds_since_event_ += seconds;
    if (watched) {
        seconds_posted_ += seconds_since_event_;
        posted_.push_back({event, std::string(action), std::exchange(seconds_since_event_, 0)});
    }
    // Drivers batch what is enqueued together, and watchdogs time the batch.
    seconds_since_flush_ += seconds;
    if (seconds_since_flush_ > moment / 2) {
        seconds_since_flush_ = 0;
        note(queue_.flush(), "start the work");
    }
    // A program that never waits must not pile up events.
    constexpr std::size_t many = 64;
    if (posted_.size() > many) {
        retire_finished();
    }
    return event;
}

void Queue::perform(std::string_view action, const Command& command) {
    cl::Event event;
    const cl_int status = command(handle(), waits_report_failures_ ? nullptr : &event());
    settle(status == CL_SUCCESS ? outcome(event) : status, action);
}

void Queue::wait_for(std::string_view action, const cl::Event& event) {
    const cl_int waited = event.wait();
    const cl_int ended = status_of(event);
    settle(ended < CL_COMPLETE ? ended : waited, action);
}

void Queue::finish() {
    settle(queue_.finish(), "finish the work");
}

std::shared_ptr<const Batch> Queue::submit() {
    if (const cl_int status = queue_.flush(); status != CL_SUCCESS) {
        settle(status, "start the work");
    }
    const std::lock_guard lock(mutex_);
    seconds_since_flush_ = 0;
    return batch_;
}

bool Queue::drain() {
    const cl_int status = queue_.finish();
    const std::lock_guard lock(mutex_);
    while (!posted_.empty()) {
        retire_oldest();
    }
    note(status, "finish the work");
    return failure_.status == CL_SUCCESS;
}

bool Queue::is_busy() {
    const std::lock_guard lock(mutex_);
    if (seconds_posted_ > moment) {
        retire_finished();
    }
    return seconds_posted_ > moment;
}

bool Queue::wait_a_moment() {
    if (!is_busy()) {
        return false;
    }
    const std::lock_guard lock(mutex_);
    for (const double goal = seconds_posted_ - moment / 2;
         !posted_.empty() && seconds_posted_ > goal;) {
        retire_oldest();
    }
    return true;
}

// These three need the mutex.

void Queue::note(cl_int status, std::string_view action) {
    if (failure_.status == CL_SUCCESS && status != CL_SUCCESS) {
        failure_ = {status, std::string(action)};
    }
}

void Queue::retire_oldest() {
    const Posted& oldest = posted_.front();
    note(outcome(oldest.event), oldest.action);
    seconds_posted_ = posted_.size() > 1 ? seconds_posted_ - oldest.seconds : 0;
    posted_.pop_front();
}

void Queue::retire_finished() {
    while (!posted_.empty() && status_of(posted_.front().event) <= CL_COMPLETE) {
        retire_oldest();
    }
}

/// Ends a wait that the driver answered with `status`: judges the batch, and throws any failure.
void Queue::settle(cl_int status, std::string_view action) {
    std::unique_lock lock(mutex_);
    // A wait that failed may not have waited, and the commands may never end.
    while (status == CL_SUCCESS && !posted_.empty()) {
        retire_oldest();
    }
    retire_finished();
    note(status, action);
    posted_.clear();
    seconds_posted_ = seconds_since_event_ = seconds_since_flush_ = 0;
    const Failure failure = std::exchange(failure_, {});
    if (batch_.use_count() > 1) {
        batch_->failed = failure.status != CL_SUCCESS;
        batch_ = std::make_shared<Batch>();
    }
    failures_ += failure.status != CL_SUCCESS ? 1 : 0;
    lock.unlock();
    check(failure.status, failure.action);
}

} // namespace climg::device
