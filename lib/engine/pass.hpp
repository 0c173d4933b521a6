#pragma once

#include "engine/backend.hpp"
#include "engine/ports.hpp"
#include "engine/progress.hpp"
#include "engine/tiling.hpp"

#include <exception>
#include <stdexcept>

// A pass: one sweep of tiles over a plan that has no stages.

namespace climg::engine {

/// What a plan is run on.
struct Job {
    std::vector<Input> inputs = {};
    /// For a fold or a table, a Placed without a buffer.
    Output output = {};
    Progress progress = {};
    /// Whether work into a Placed is waited for too, so that a fault in it is known at once.
    bool waits = false;
    /// If set, it is called before each attempt, and gives the numbers of the tiles to run.
    std::function<std::vector<Index>(const Grid& tiles)> choose = {};
};

/// The driver failed in a way that smaller tiles do not help, though plainer kernels may.
class DriverFault : public std::runtime_error {
public:
    /// Made while `error` is being handled.
    explicit DriverFault(const Error& error)
        : std::runtime_error(error.what()), cause(std::current_exception()),
          lacks_memory(dynamic_cast<const OutOfMemory*>(&error) != nullptr) {}

    /// The DeviceError or OutOfMemory that the caller is to see if nothing helps.
    std::exception_ptr cause;
    bool lacks_memory;
};

/// What limits the tiles, if none of the caller's memory is used in place.
Constraints constraints_for(const Backend& backend, const Planner& plan, const Job& job,
                            std::size_t budget);

/// Tiles the plan and runs it. When the driver runs out of memory, it starts again with less.
/// Throws NoTileFits before it has done anything, or DriverFault.
void run_pass(Backend& backend, device::Counters& counters, const Planner& plan, const Job& job,
              std::size_t budget);

} // namespace climg::engine
