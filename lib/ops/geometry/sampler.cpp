#include "ops/geometry/sampler.hpp"

#include "reference/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace climg::ops {
namespace {

PackedRow pack_row(const std::array<double, 4>& row, PixelType real,
                   std::int64_t lift = FixedRow::lift) {
    if (real == PixelType::float64) {
        const auto bits = std::bit_cast<std::array<std::int64_t, 4>>(row);
        return {bits[2], bits[1], bits[0], bits[3]};
    }
    const auto [high, low] = FixedRow(row);
    return {high[2], high[1], high[0], high[3] + lift, low[2], low[1], low[0]};
}

bool is_separable(const Resampling& resampling) {
    const auto& [z, y, x] = resampling.map;
    return resampling.plane_shear == 0 && z[1] == 0 && z[2] == 0 && y[0] == 0 && y[2] == 0 &&
           x[0] == 0 && x[1] == 0;
}

} // namespace

Sampler::Sampler(const engine::Step& step, const engine::Planner& planner, const Resampling& how,
                 PixelType real_type, const char* file, int group)
    : resampling(how), real(real_type), made(planner.stored(step.output.type)),
      program(file, group),
      work(60 + 6 * (how.order[0] + 1) * (how.order[1] + 1) * (how.order[2] + 1)) {
    program.define("INPUT", planner.stored(step.inputs.front()->info.type))
        .define("OUTPUT", made)
        .define("REAL", real)
        .define("ORDER_Z", how.order[0])
        .define("ORDER_Y", how.order[1])
        .define("ORDER_X", how.order[2]);
}

PackedRow Sampler::shear() const {
    return pack_row({0, 0, 0, resampling.plane_shear}, real, 0);
}

void Sampler::launch(const device::Launcher& launcher, const char* kernel,
                     const device::Groups& groups, const device::Tile& input,
                     const device::Tile& output,
                     std::initializer_list<device::Argument> more) const {
    const auto& [z, y, x] = resampling.map;
    std::vector<device::Argument> arguments{input,
                                            output,
                                            pack_row(x, real),
                                            pack_row(y, real),
                                            pack_row(z, real),
                                            resampling.border,
                                            {resampling.fill, made},
                                            {resampling.fill, real},
                                            launcher.ending()};
    arguments.insert(arguments.end(), more);
    launcher.launch(program, kernel, groups, arguments);
}

Index span_of(const Resampling& resampling, std::size_t axis, const Zyx<Index>& block) {
    double span = 1e-4; // For rounding.
    for (std::size_t j = 0; j < 3; ++j) {
        span += std::abs(resampling.map[axis][j]) * static_cast<double>(block[j] - 1);
    }
    return static_cast<Index>(std::min(span, 1e4)) + resampling.order[axis] + 2;
}

void add_sampler(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                 PixelType real, Index padding) {
    if (is_separable(resampling)) {
        add_scaling(step, planner, resampling, real);
    } else {
        add_mixing(step, planner, resampling, real, padding);
    }
    step.takes_ending = true;
}

} // namespace climg::ops
