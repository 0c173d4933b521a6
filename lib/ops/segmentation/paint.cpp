#include "ops/segmentation/look_up.hpp"
#include "ops/statistics/tables.hpp"

#include <climg/labels.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace climg {
namespace segmentation {
namespace {

using statistics::numbers_in;
using statistics::required_numbers;
using statistics::whole_number;

/// A table's values, by volume and label.
class Palette {
public:
    Palette(const Table& table, const std::string& column) {
        const std::vector<Scalar> labels = required_numbers(table, "label");
        const std::vector<Scalar> values = required_numbers(table, column);
        const auto frames = numbers_in(table, "t");
        const auto channels = numbers_in(table, "c");
        std::set<Index> seen;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            const Index t = frames ? whole_number((*frames)[row], "t") : any;
            const Index c = channels ? whole_number((*channels)[row], "c") : any;
            const std::uint32_t label = whole_number(labels[row], "label");
            if (!volumes_[{t, c}].emplace(label, values[row]).second) {
                throw InvalidArgument(text("the table has several rows for label ", label,
                                           " of one frame and channel; if it is that of a batch, "
                                           "keep only the rows of one file"));
            }
            seen.insert(c);
        }
        has_frames_ = frames.has_value();
        channels_.assign(seen.begin(), seen.end());
    }

    /// The `c` of the rows for each channel of the result, given how many the labels have.
    [[nodiscard]] std::vector<Index> channels_for(Index count) const {
        if (count == 1 && !channels_.empty()) {
            return channels_;
        }
        std::vector<Index> channels(static_cast<std::size_t>(count), any);
        if (channels_ != std::vector{any}) {
            std::iota(channels.begin(), channels.end(), 0);
        }
        return channels;
    }

    [[nodiscard]] LabelValues values(Index t, Index c, PixelType type) const {
        std::vector<std::uint32_t> labels{0};
        std::vector<Scalar> values{0};
        if (const auto rows = volumes_.find({has_frames_ ? t : any, c}); rows != volumes_.end()) {
            for (const auto& [label, value] : rows->second) {
                if (label != 0) {
                    labels.push_back(label);
                    values.push_back(value);
                }
            }
        }
        return {std::move(labels), values, type};
    }

private:
    /// The frame or channel of rows that name none.
    static constexpr Index any = -1;

    std::map<std::pair<Index, Index>, std::map<std::uint32_t, Scalar>> volumes_;
    std::vector<Index> channels_;
    bool has_frames_ = false;
};

} // namespace
} // namespace segmentation

Paint::operator Operation() const {
    using namespace segmentation;
    const auto plan = [palette = std::make_shared<const Palette>(table, column),
                       result = type](Planner& planner, engine::Nodes inputs) -> const Node& {
        const Node& labels = as_labels(planner, *inputs.front());
        const std::vector<Index> channels = palette->channels_for(labels.info.shape.c);
        const auto values_at = [=, stored = planner.stored(result)](const Position& at) {
            return std::make_shared<const LabelValues>(
                palette->values(at.t, channels[static_cast<std::size_t>(at.c)], stored));
        };
        return add_look_up(
            planner, repeat_channel(planner, labels, std::ssize(channels) / labels.info.shape.c),
            result, values_at);
    };
    return engine::make_operation(1, plan);
}

} // namespace climg
