#include "engine/turns.hpp"

#include <chrono>
#include <utility>

namespace climg::engine {
namespace {

thread_local Crew* own_crew = nullptr;

} // namespace

Turns::Turn Turns::take(const std::function<void()>& while_waiting) {
    Turn turn(mutex(), std::defer_lock);
    if (!while_waiting) {
        turn.lock();
    } else if (!turn.try_lock()) {
        while (!turn.try_lock_for(std::chrono::milliseconds(50))) {
            while_waiting();
        }
    }
    return turn;
}

Turns::Mutex& Turns::mutex() {
    for (Crew* crew = own_crew; crew != nullptr; crew = crew->outer_) {
        if (&crew->turns_ == this) {
            return crew->mutex_;
        }
    }
    if (generation_ != fork_generation()) {
        const auto lock = hold_off_fork();
        if (generation_ != fork_generation()) {
            // A thread of the parent may have held the old one, which cannot even be destroyed
            // then.
            [[maybe_unused]] const Mutex* abandoned = mutex_.release();
            mutex_ = std::make_unique<Mutex>();
            generation_ = fork_generation();
        }
    }
    return *mutex_;
}

Crew::Crew(const Turns& turns, std::launch policy)
    : turns_(turns), policy_(policy), outer_(own_crew) {}

Crew::~Crew() {
    if (turn_.owns_lock()) {
        turn_.unlock();
    }
    tasks_.clear();
}

void Crew::start(std::function<void()> task) {
    tasks_.push_back(std::async(policy_, [this, task = std::move(task)] {
        // A deferred task runs on the run's own thread, which has the turn already.
        if (policy_ == std::launch::async) {
            own_crew = this;
        }
        task();
    }));
}

void Crew::join() {
    turn_.unlock();
    for (std::future<void>& task : tasks_) {
        task.get();
    }
}

} // namespace climg::engine
