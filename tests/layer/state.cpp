// The functions that tests call, and the state behind them.

#include "layer/state.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

namespace layer {
namespace {

[[noreturn]] void die(const std::string& reason) {
    std::cerr << "test layer: " << reason << '\n';
    std::_Exit(3);
}

State state_from_environment() {
    State state;
    if (const char* variable = std::getenv("CLIMG_TEST_PROFILE")) {
        const std::map<std::string, Profile> profiles{{"m1", m1()},
                                                      {"discrete", discrete()},
                                                      {"amd", amd()},
                                                      {"copying", copying()},
                                                      {"groups-of-1", groups_of_one()},
                                                      {"miscompiling", miscompiling()},
                                                      {"m1-groups", m1_groups()}};
        if (!profiles.contains(variable)) {
            die(std::string("there is no profile ") + variable);
        }
        state.machine.devices = {profiles.at(variable)};
        state.posing = state.strict = true;
    }
    return state;
}

struct Shared {
    std::recursive_mutex mutex;
    State state = state_from_environment();
};

/// Never destroyed: a context may be released by a static destructor.
Shared& shared() {
    static auto* const instance = new Shared;
    return *instance;
}

cl_int error_of(Fault fault) {
    switch (fault) {
    case Fault::allocation:
    case Fault::enqueue:
    case Fault::finish: return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    case Fault::command: return CL_INVALID_OPERATION; // As on AMD's driver.
    case Fault::build: return CL_BUILD_PROGRAM_FAILURE;
    case Fault::kernel: return CL_INVALID_KERNEL;
    case Fault::lost: break;
    }
    return CL_DEVICE_NOT_AVAILABLE;
}

} // namespace

Locked::Locked() : lock_(shared().mutex), state_(&shared().state) {}

std::size_t Object::live_mappings() const {
    return static_cast<std::size_t>(std::count_if(
        mappings.begin(), mappings.end(), [](const auto& entry) { return !entry.second.failed; }));
}

std::size_t State::bytes_held() const {
    std::size_t bytes = 0;
    for (const auto& entry : objects) {
        bytes += entry.second.bytes;
    }
    return bytes;
}

cl_int fault_at(Fault kind) {
    const Locked state;
    auto& injection = state->injection;
    if (!injection || (injection->fault != kind && injection->fault != Fault::lost) ||
        (injection->struck && !injection->lasting) || injection->spared-- > 0) {
        return CL_SUCCESS;
    }
    injection->struck = true;
    return error_of(injection->fault);
}

cl_int refuse(cl_int error, const std::string& violation) {
    const Locked state;
    if (state->strict) {
        die(violation);
    }
    state->violations.push_back(violation);
    return error;
}

void track(void* handle, const char* kind) {
    if (handle != nullptr) {
        Locked()->objects[handle] = {.kind = kind};
    }
}

Profile m1() {
    return {
        .name = "Simulated M1", .vendor = "Apple", .has_double = false, .local_memory_taken = 512};
}

Profile discrete() {
    return {.name = "Simulated discrete GPU",
            .shares_memory = false,
            .largest_group = 1024,
            .local_memory = std::size_t{48} << 10};
}

Profile amd() {
    Profile profile = discrete();
    profile.vendor = "Advanced Micro Devices, Inc.";
    profile.runs_kernels = false;
    return profile;
}

Profile copying() {
    return {.name = "Simulated GPU that maps by copying", .maps_by_copying = true};
}

Profile groups_of_one() {
    return {.name = "Simulated CPU with groups of 1",
            .vendor = "Apple",
            .gpu = false,
            .largest_group = 1};
}

Profile miscompiling() {
    return {.name = "Simulated miscompiling GPU", .runs_kernels = false};
}

Profile m1_groups() {
    return {.name = "Discrete GPU held to an M1's limits",
            .vendor = "Apple",
            .shares_memory = false,
            .has_double = false,
            .largest_buffer = std::size_t{1} << 30,
            .memory = std::size_t{16} << 30};
}

void pose_as(const Machine& machine) {
    const Locked state;
    state->machine = machine;
    state->posing = true;
    state->violations.clear();
    state->busy_until = {};
    heal();
    take_traffic();
}

void inject(Fault fault, int spared, bool lasting) {
    Locked()->injection = Injection{fault, spared, lasting || fault == Fault::lost};
}

bool heal() {
    const Locked state;
    state->spoiled.clear();
    const auto injection = std::exchange(state->injection, std::nullopt);
    return injection && injection->struck;
}

std::vector<std::string> violations() {
    return Locked()->violations;
}

std::vector<std::string> alive() {
    const Locked state;
    std::vector<std::string> kinds;
    for (const auto& entry : state->objects) {
        kinds.push_back(entry.second.kind);
        kinds.insert(kinds.end(), entry.second.live_mappings(), "mapping");
    }
    std::sort(kinds.begin(), kinds.end());
    return kinds;
}

Traffic take_traffic() {
    const Locked state;
    return std::exchange(state->traffic, {.peak_bytes = state->bytes_held()});
}

} // namespace layer
