#pragma once

#include "core/window.hpp"
#include "device/launch.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace climg::engine {

class Finding;
class Planner;
struct Picking;

/// An image in a plan: an input, or the output of a step.
struct Node {
    std::size_t id = 0;
    ImageInfo info = {};
};

using Nodes = std::span<const Node* const>;
using Tiles = std::span<const device::Tile>;
using InputWindows = std::span<const InputWindow>;

/// How a step that reduces an axis can take that axis a slab at a time, so that no tile needs all
/// of it. What has been gathered so far is a *state*: an image that is short along the axis. Each
/// of these functions adds steps to the planner that it is given, and returns their result.
struct Slabs {
    Axis axis = Axis::z;
    /// The state after `count` more indices from `first` on. `inputs` stand for the step's, and
    /// `state` is null for the first slab. Slabs gathered in order give the step's very bits.
    std::function<const Node&(Planner&, Nodes inputs, Index first, Index count, const Node* state)>
        gather = {};
    /// One state from several that were gathered apart, and then joined along the axis in order.
    /// Sums of floats may then be rounded differently.
    std::function<const Node&(Planner&, const Node& states)> merge = {};
    /// The step's output, from the state of the whole axis.
    std::function<const Node&(Planner&, const Node& state)> finish = {};
};

/// Work that is done again and again; see Planner::repeat().
struct Loop {
    /// Adds the steps of one round. The first image is the last round's result, and the others
    /// never change. It returns an image of the first one's shape and type.
    std::function<const Node&(Planner&, Nodes images)> round = {};
    /// Without a number, the rounds go on until one changes no pixel. A round may then hold only
    /// plain steps, and is run only for the tiles that read a pixel which has just changed.
    std::optional<Index> times = {};
    /// If more rounds than this change pixels, the device is faulty, and DeviceError is thrown.
    std::optional<Index> most_rounds = {};
};

/// One pass over an image. It must give the same pixels whichever region it is asked for.
struct Step {
    std::vector<const Node*> inputs = {};
    ImageInfo output = {};

    /// The window of an input that a region of the output needs; see engine/reach.hpp. If unset,
    /// the same region, or index 0 along the axes where the input has length 1. A step sees a
    /// window that wraps only if it asks for one. One over a whole image asks for all of it.
    /// An input of which it needs nothing has a window of no pixels. It is neither read nor
    /// computed, and the step must not touch the tile or window that stands in its place.
    std::function<Region(std::size_t input, const Region& output)> needs = {};

    /// Enqueues the kernels. Needed where Planner::tuning() is not null.
    std::function<void(const device::Launcher&, Tiles inputs, const device::Tile& output)>
        on_device = {};

    /// What on_device launches. Only a step that is `tailored` or `takes_ending` need say.
    std::vector<device::Program> programs = {};
    /// Whether those were written for these very parameters, so that a new value means compiling.
    /// Only where Tuning::specialised is set. The steps for a tuning without it give the same bits,
    /// and stand in until the compiler is done.
    bool tailored = false;
    /// Whether it has one program, which writes each pixel once, through common/ending.cl.
    bool takes_ending = false;
    /// For a step with one input, of which it changes each pixel by itself: engine/endings.hpp.
    std::shared_ptr<const device::Ending::Link> as_ending = {};
    /// How many times its kernels go over the first input and the output, for Statistics.
    int passes = 1;

    /// The CPU path. Needed where Planner::tuning() is null.
    std::function<void(InputWindows inputs, const OutputWindow& output)> on_host = {};

    /// The bytes of working memory, given the shapes of the first input's window and of the
    /// output's. on_device finds them in Launcher::scratch(), and on_host allocates them itself.
    std::function<std::size_t(const Shape& input, const Shape& output)> scratch = {};

    /// For a step that works on whole blocks of a volume, however little of one it is asked for:
    /// see engine/room.hpp. Tiles follow these blocks, and never outnumber them.
    std::optional<Shape> block = {};

    /// For a step that reduces an axis.
    std::shared_ptr<const Slabs> slabs = {};
    /// For a step that skips planes of its input, which then need not be read: engine/picking.hpp.
    std::shared_ptr<const Picking> picking = {};

    // The planner sets the rest. Each of them ends a stage: see engine/stages.hpp.
    bool kept = false;
    std::shared_ptr<Finding> finding = {}; ///< Of a fold, whose output has no pixels.
    std::shared_ptr<const Loop> loop = {};
};

} // namespace climg::engine
