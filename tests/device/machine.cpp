#include "device/machine.hpp"

#include "core/text.hpp"

Simulation::Simulation(const layer::Machine& machine) {
    // PoCL reads this once, at the first OpenCL call.
    ::setenv("POCL_DEVICES", "pthread pthread pthread", 1);
    layer::pose_as(machine);
    // Without PoCL, the tests must not pass quietly on the CPU path.
    REQUIRE(climg::devices().size() == machine.devices.size());
}

Simulation::~Simulation() {
    layer::heal();
    const std::string none;
    CHECK(climg::join(layer::violations(), "; ") == none);
    CHECK(climg::join(layer::alive(), ", ") == none);
}
