#pragma once

#include "engine/recipe.hpp"
#include "ops/morphology/offsets.hpp"

// One minimum or maximum over an image, and the kernels that can do it.

namespace climg::ops {

/// As in cl_kernels/morphology/filter.cl.
enum class Difference { none, other_minus_result, result_minus_other };

struct Pass {
    const engine::Node* input = nullptr;
    Bounds bounds = {};
    bool maximum = false;
    Border border = Border::reflect;
    Scalar fill = 0;
    Difference difference = Difference::none;
    const engine::Node* other = nullptr;
    /// Whether the opposite filter follows in the same kernel, and takes the difference. The
    /// footprint must be its own mirror image along each axis, and the border not constant.
    bool twice = false;

    /// The step, but for how it is computed.
    [[nodiscard]] engine::Step step() const;

    /// The bounds as a kernel sees them that has y and z exchanged if `transposed`.
    [[nodiscard]] Bounds seen(bool transposed) const;

    [[nodiscard]] device::Program program(const engine::Planner& planner, const char* file,
                                          int group, int lanes = 1) const;
};

/// Launches a pass's kernels on one tile, filling in FILTER_PARAMETERS.
class PassLauncher {
public:
    /// Where a footprint is done in parts, each but the first resumes from the output, and only the
    /// last subtracts.
    struct Part {
        bool first = true;
        bool last = true;
    };

    PassLauncher(const device::Launcher& launcher, const Pass& pass, engine::Tiles inputs,
                 const device::Tile& output, bool transposed);

    [[nodiscard]] const device::Tile& output() const { return output_; }

    void operator()(const device::Program& program, const char* kernel,
                    const device::Groups& groups, Part part,
                    std::initializer_list<device::Argument> more) const;

private:
    const device::Launcher& launcher_;
    const Pass& pass_;
    device::Tile input_;
    device::Tile other_;
    device::Tile output_;
};

/// How a pass is computed. The fields mean what those of engine::Step do.
struct PassKernels {
    std::vector<device::Program> programs = {};
    bool tailored = false;
    int passes = 1; ///< A kernel takes an ending if there is only one.
    bool transposed = false;
    std::function<void(const PassLauncher&)> launch = {};
};

const engine::Node& add_pass(engine::Planner& planner, const Pass& pass, PassKernels kernels);

/// The block of a CPU device's work-item. Blocks are as wide as will fit, and only as many as keep
/// the device busy, since each begins with `height` rows that finish nothing.
Zyx<Index> strip_for(const device::Tile& output, Index widest, Index lanes, Index height,
                     Index busy);

/// The rectangle `pass.seen(transposed)`, whose sides must be at most longest_side().
const engine::Node& add_rectangle(engine::Planner& planner, const Pass& pass, bool transposed);
Index longest_side(const device::Tuning& tuning);
/// Whether that can do a pass `twice`, and is then quicker than two passes.
bool gains_from_twice(const engine::Planner& planner, const Pass& pass);

/// All of `pass.bounds`, in as many steps as it takes.
const engine::Node& add_box(engine::Planner& planner, Pass pass);

/// As add_box(), for a pass that is done `twice`. Null if the box is too large to gain from that.
const engine::Node* try_box_twice(engine::Planner& planner, const Pass& pass);

/// Whether two keys share a word in a GPU's kernels: see cl_kernels/morphology/words.cl.
bool is_paired(const engine::Planner& planner, const Pass& pass);

/// Any runs, with cl_kernels/morphology/sweep.cl.
const engine::Node& add_sweep(engine::Planner& planner, const Pass& pass, std::vector<Run> runs,
                              bool transposed = false);

/// The runs of a filter that has heights, with cl_kernels/morphology/structure.cl.
const engine::Node& add_structure(engine::Planner& planner, const Pass& pass,
                                  const Extremum& filter, std::span<const Run> runs);

/// The runs compiled into march.cl. Null if they are too many for that, or to be done `twice`.
const engine::Node* try_march(engine::Planner& planner, const Pass& pass,
                              std::span<const Run> runs);

/// The runs compiled into strip.cl. Null unless they are flat, concentric and few.
const engine::Node* try_strip(engine::Planner& planner, const Pass& pass, std::vector<Run> runs);

} // namespace climg::ops
