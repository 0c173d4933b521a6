#pragma once

#include "device/cl.hpp"
#include "device/device.hpp"

#include <concepts>
#include <deque>
#include <functional>
#include <mutex>
#include <string>

namespace climg::device {

/// An in-order command queue that lets no failure pass unseen.
///
/// clFinish may succeed although a command has failed, as it does on AMD's driver. Only the event
/// of that command says so. This class keeps the events, and reads them at the next wait.
///
/// Each `action` follows "cannot" in the message of an error.
class Queue {
public:
    /// Makes one call of clEnqueue..., with this queue and this place for the event.
    /// It only refers to the function, since copying one would allocate for every launch.
    class Command {
    public:
        template <std::invocable<cl_command_queue, cl_event*> Enqueue>
        Command(const Enqueue& enqueue) : call_(std::cref(enqueue)) {}

        cl_int operator()(cl_command_queue queue, cl_event* event) const {
            return call_(queue, event);
        }

    private:
        std::function<cl_int(cl_command_queue, cl_event*)> call_;
    };

    /// See Quirks::waits_report_failures.
    Queue(cl::CommandQueue queue, bool waits_report_failures)
        : queue_(std::move(queue)), waits_report_failures_(waits_report_failures) {}

    [[nodiscard]] cl_command_queue handle() const { return queue_(); }

    /// Enqueues a command, whose failure the next wait throws. `seconds` is about how long it will
    /// take. The event that is returned may be null.
    cl::Event post(std::string_view action, const Command& command, double seconds = 0);

    /// Runs a command that blocks. This is a wait, as are the next two.
    void perform(std::string_view action, const Command& command);

    /// Waits for a command that the caller enqueued itself.
    void wait_for(std::string_view action, const cl::Event& event);

    void finish();

    /// Starts what was posted, and returns the batch that the next wait will judge.
    std::shared_ptr<const Batch> submit();

    /// Waits for all work, but leaves any failure for the next wait to throw. False if there is
    /// one.
    bool drain();

    /// Whether waiting for all work could take more than a moment.
    bool is_busy();

    /// If the queue is busy, waits for a moment's worth of its work and returns true.
    bool wait_a_moment();

    /// How many waits have thrown.
    [[nodiscard]] std::uint64_t failures() const { return failures_; }

private:
    struct Posted {
        cl::Event event;
        std::string action;
        double seconds; ///< Its own, and those of the commands without events just before it.
    };
    struct Failure {
        cl_int status = CL_SUCCESS;
        std::string action = {};
    };

    void note(cl_int status, std::string_view action);
    void retire_oldest();
    void retire_finished();
    void settle(cl_int status, std::string_view action);

    cl::CommandQueue queue_;
    bool waits_report_failures_;
    std::atomic<std::uint64_t> failures_ = 0;

    std::mutex mutex_; ///< Guards the rest.
    std::deque<Posted> posted_;
    Failure failure_; ///< The first since the last wait.
    std::shared_ptr<Batch> batch_ = std::make_shared<Batch>();
    double seconds_posted_ = 0;
    double seconds_since_event_ = 0;
    double seconds_since_flush_ = 0;
};

/// Waits for a command, and returns the error that it ended with, or CL_SUCCESS.
cl_int outcome(const cl::Event& event);

} // namespace climg::device
