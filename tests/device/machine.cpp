#include "device/machine.hpp"

Simulation::Simulation(const layer::Machine& machine) {
    // PoCL reads this once, at the first OpenCL call.
    ::setenv("POCL_DEVICES", "pthread pthread pthread", 1);
    layer::pose_as(machine);
    // Without PoCL, the tests must not pass quietly on the CPU path.
    REQUIRE(climg::devices().size() == machine.devices.size());
}

Simulation::~Simulation() {
    layer::heal();
    CHECK(layer::violations() == std::vector<std::string>{});
    CHECK(layer::alive() == std::vector<std::string>{});
}
