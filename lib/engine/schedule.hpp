#pragma once

#include "engine/recipe.hpp"

#include <map>
#include <optional>

// An operation as stages whose parts can run apart, for a scheduler such as Dask that spreads them
// over processes. A Schedule says what each part needs, and a Task (engine/task.hpp) computes one.
//
// Both name a stage by its number, and each plans for its own device. So an operation must have the
// same stages for every Target with the same room, however its other steps differ.

namespace climg::engine {

/// The nodes of a plan that are stages, by number: its inputs, its folds, what is kept, repeated or
/// gathered in slabs, and the resulting image.
std::vector<const Node*> stage_nodes(const Planner& plan);

/// The numbers of the stages whose pixels a stage is computed from.
std::vector<std::size_t> sources_of(const Planner& plan, std::size_t stage);

/// Adds to `into` the steps from a stage's sources, which are given, up to the inputs of its own
/// step. Returns that step on those inputs, without what makes it a stage.
Step graft_stage(Planner& into, const Planner& plan, std::size_t stage, Nodes sources);

/// The whole volumes of an input that go with these frames and channels of a result.
Region volumes_for(const Region& region, const Shape& result, const Shape& input);

/// The stages of an operation, on any device and on the CPU path. It opens no device.
class Schedule {
public:
    struct Stage {
        enum class Kind {
            input,
            image, ///< Any region can be computed alone.
            loop,  ///< Only whole volumes can.
            slabs, ///< An image that can also be gathered along `axis`, a slab at a time.
            fold,
        };

        Kind kind = Kind::input;
        /// The image that it gives. Of a fold, only the shape counts.
        ImageInfo info = {};
        /// What the regions of its tasks cover. For slabs, that has all of the reduced axis.
        Shape domain = {};
        std::vector<std::size_t> sources = {};
        Axis axis = Axis::z;
        bool pools_frames = false;
    };

    /// Throws InvalidArgument as a run would.
    Schedule(const Operation& operation, std::span<const ImageInfo> inputs, const Room& room);

    /// The last is the result, unless that is a table.
    [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }

    /// The window of each source that a region of a stage reads at all, by the source's number.
    /// Windows may wrap: see core/window.hpp.
    [[nodiscard]] std::map<std::size_t, Region> windows(std::size_t stage,
                                                        const Region& region) const;

    /// For each earlier fold, the frames and channels whose results a region of a stage may read.
    /// If the region is computed from the fold's own input, they are those that it takes from
    /// there. Otherwise they are all.
    [[nodiscard]] std::map<std::size_t, Region> findings(std::size_t stage,
                                                         const Region& region) const;

private:
    /// Plans that are never run, but only walked backwards from a region of one stage.
    struct Probes {
        Planner on_device;
        Planner on_host;
        /// Reaches back to the operation's inputs.
        Planner lineage;
        /// For each earlier fold, the id of its first input in `lineage`.
        std::map<std::size_t, std::optional<std::size_t>> folds = {};
    };

    std::vector<Stage> stages_;
    std::map<std::size_t, Probes> probes_;
};

} // namespace climg::engine
