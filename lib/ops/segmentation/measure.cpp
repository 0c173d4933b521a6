#include "core/spacing.hpp"
#include "ops/segmentation/columns.hpp"

#include <climg/measure.hpp>

namespace climg {
namespace segmentation {
namespace {

using Columns = std::vector<const ObjectColumn*>;

/// Empty if the column can be had.
std::string obstacle_to(const ObjectColumn& column, bool is_plane, bool has_intensities) {
    if (column.only_in_planes && !is_plane) {
        return "is only for 2D images";
    }
    return column.needs.extremes && !has_intensities ? "needs an image of intensities" : "";
}

Columns choose_columns(const std::vector<std::string>& names, bool is_plane, bool has_intensities) {
    Columns chosen;
    std::vector<std::string> known;
    for (const ObjectColumn& column : object_columns()) {
        known.push_back(column.name);
        if (names.empty() && !column.only_by_name &&
            obstacle_to(column, is_plane, has_intensities).empty()) {
            chosen.push_back(&column);
        }
    }
    for (const std::string& name : names) {
        bool found = name == "t" || name == "c" || name == "label";
        for (const ObjectColumn& column : object_columns()) {
            if (column.name != name &&
                (column.only_by_name || !column.name.starts_with(name + '_'))) {
                continue;
            }
            if (const std::string why = obstacle_to(column, is_plane, has_intensities);
                !why.empty()) {
                throw InvalidArgument(text("the column ", column.name, ' ', why));
            }
            found = true;
            if (std::find(chosen.begin(), chosen.end(), &column) == chosen.end()) {
                chosen.push_back(&column);
            }
        }
        if (!found) {
            throw InvalidArgument(
                text("there is no column ", quote(name), "; expected ", join(known, ", ")));
        }
    }
    return chosen;
}

Table tabulate(ObjectRows rows, const Columns& chosen) {
    const std::size_t count = rows.records.size();
    std::vector<Column> columns;
    columns.push_back({"t", std::move(rows.frames)});
    columns.push_back({"c", std::move(rows.channels)});
    columns.push_back({"label", std::vector<std::int64_t>(count)});
    for (const ObjectColumn* column : chosen) {
        columns.push_back({column->name, {}});
    }
    // All columns are filled for a few records at a time, while those are in the cache.
    constexpr std::size_t few = 128;
    for (std::size_t first = 0; first == 0 || first < count; first += few) {
        const std::size_t end = std::min(first + few, count);
        for (std::size_t row = first; row < end; ++row) {
            std::get<std::vector<std::int64_t>>(columns[2].values)[row] = rows.records[row].label();
        }
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            chosen[i]->fill({rows, first, end, columns[3 + i].values});
        }
    }
    return Table(std::move(columns));
}

void plan_measure(Planner& planner, const Measure& measure, engine::Nodes inputs) {
    const Node* labels = inputs.front();
    const Node* intensities = inputs.size() > 1 ? inputs.back() : nullptr;
    planner.rely_on_voxel_size();
    Spacing spacing = labels->info.spacing;
    if (intensities != nullptr) {
        Node widened = *labels;
        widened.info.shape.c =
            labels->info.shape.c == 1 ? intensities->info.shape.c : labels->info.shape.c;
        require_same_shape(*intensities, "intensities", widened, "labels");
        labels = &repeat_channel(planner, *labels, widened.info.shape.c / labels->info.shape.c);
        spacing = is_known(spacing) ? spacing : intensities->info.spacing;
    }
    const Shape& image = labels->info.shape;
    const Columns chosen = choose_columns(measure.columns, image.z == 1, intensities != nullptr);
    reference::Features features;
    for (const ObjectColumn* column : chosen) {
        features |= column->needs;
    }
    const VoxelSize voxel = voxel_size_of(planner, spacing, {.z = image.z, .y = 2, .x = 2});
    if (features.strokes && !has_square_pixels(voxel)) {
        planner.notice("the pixels are not square, so the perimeter is NaN");
    }
    const Objects objects =
        add_measuring(planner, features, *labels, features.extremes ? intensities : nullptr);
    const PixelType type =
        features.extremes ? planner.stored(intensities->info.type) : PixelType::uint8;
    planner.tabulate([=] { return tabulate({objects, image, voxel, type}, chosen); });
}

} // namespace
} // namespace segmentation

Measure::operator Operation() const {
    const auto plan = [*this](engine::Planner& planner, engine::Nodes inputs) {
        segmentation::plan_measure(planner, *this, inputs);
    };
    return engine::with_arity(engine::make_measurement(2, plan), 2, 1);
}

} // namespace climg
