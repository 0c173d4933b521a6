#pragma once

#include "engine/step.hpp"

#include <cstdint>
#include <map>

namespace climg::engine {

/// What a fold has learnt about some pixels: counts, sums, or the bits of any other numbers. It is
/// plain words so that it can travel between processes.
using Tally = std::vector<std::uint64_t>;
/// By frame and channel. The frame is 0 where frames are pooled.
using Tallies = std::map<std::pair<Index, Index>, Tally>;

/// One visit to every pixel, which boils each volume (a frame of a channel) down to a small result.
struct Fold {
    /// Images of one shape. With blocks, a later one may have another length along an axis, and
    /// each part then gets all of that.
    std::vector<const Node*> inputs = {};
    /// Whether all frames of a channel make one result.
    bool pools_frames = false;
    /// If set, the parts are exactly these blocks of each volume, with their seams: see
    /// with_seams(). Otherwise they are whatever suits the budget.
    std::optional<Shape> block = {};
    /// The part of the domain to visit, if not all. The domain has a pixel for each block, or
    /// without blocks is the inputs' shape.
    std::optional<Region> within = {};

    /// These tally a part of one volume, of at most 2^31 pixels. Its window says which part. They
    /// may read the findings of earlier folds.
    std::function<Tally(const device::Launcher&, Tiles inputs)> on_device = {};
    std::function<Tally(InputWindows inputs)> on_host = {};
    /// The bytes of working memory for a part of this shape, as for a Step.
    std::function<std::size_t(const Shape& part)> scratch = {};

    /// Adds a part to the total. Parts come in any size and order, and must give the same bits.
    std::function<void(Tally& total, const Tally& part)> merge = {};
    /// Turns the total of the volume at `at.t` and `at.c` into what later steps need, such as a
    /// histogram into a level. If unset, they get the total. It may throw InvalidArgument.
    std::function<Tally(Tally total, const Position& at)> conclude = {};
    /// A notice about the concluded results, if they are worth one.
    std::function<std::optional<std::string>(const Tallies& results)> remark = {};
};

/// Calls `notice` with the fold's remark on these results, if it has one.
void pass_remark_on(const Fold& fold, const Tallies& results,
                    const std::function<void(const std::string& words)>& notice);

/// A region and the last pixels before it along z, y and x. Any two pixels that touch then lie
/// together in at least one block of a grid.
Region with_seams(Region region);

/// The results of a fold. They are there by the time that any later step runs, but not while it
/// is planned.
class Finding {
public:
    explicit Finding(Fold fold);

    /// The concluded result for a frame and a channel.
    [[nodiscard]] const Tally& at(Index t, Index c) const;

    // The rest is for those who run the fold.

    /// It names no inputs, since those are its step's.
    [[nodiscard]] const Fold& fold() const { return fold_; }

    /// Merges in the tally of a part of one volume, and concludes the volume if it is now whole.
    void add(const Region& part, Tally tally);
    /// Forgets everything, so that the fold can start again.
    void clear();

    [[nodiscard]] const Tallies& results() const { return results_; }
    /// Takes results that were found elsewhere.
    void preset(Tallies results) { results_ = std::move(results); }

private:
    struct Open {
        Tally total;
        Index pixels = 0;
    };

    Fold fold_;
    Index pixels_each_;
    std::map<std::pair<Index, Index>, Open> open_;
    Tallies results_;
};

/// The step that runs a fold on each region that it is asked for, and hands `take` the tally of
/// each part of the domain. It writes no pixels.
Step fold_step(const Fold& fold, Nodes inputs,
               const std::function<void(const Region& part, Tally)>& take);

} // namespace climg::engine
