#pragma once

#include "device/work.hpp"
#include "layer/layer.hpp"

/// A simulated machine. When it ends, no rule may have been broken and nothing may have leaked.
class Simulation {
public:
    explicit Simulation(const layer::Machine& machine);
    explicit Simulation(const layer::Profile& profile) : Simulation(layer::Machine{{profile}}) {}
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

private:
    Variable selector_{"CLIMG_DEVICE", ""};
};
