#pragma once

#include "ops/segmentation/measuring.hpp"
#include "ops/statistics/keys.hpp"

// The columns of Measure, from the whole numbers of records.

namespace climg::segmentation {

/// The objects of a table, and all that it takes to read their records.
class ObjectRows {
public:
    /// What follows from an object's second moments.
    struct Ellipsoid {
        double major = 0;
        double minor = 0;
        double eccentricity = 0;
        double orientation = 0;
    };

    ObjectRows(Objects found, const Shape& shape, const VoxelSize& size, PixelType intensity);

    Objects objects;
    Shape image;
    VoxelSize voxel;
    statistics::Keys keys; ///< Of the intensities.
    reference::Key term_of_zero;

    // These have a value for each row.
    std::vector<reference::Record> records;
    std::vector<std::int64_t> frames;
    std::vector<std::int64_t> channels;
    std::vector<int> exponents;
    std::vector<Ellipsoid> ellipsoids; ///< Empty without moments.
};

/// Some rows of a column that is being filled, from the first row to the last.
struct Cells {
    const ObjectRows& rows;
    std::size_t first;
    std::size_t end;
    Column::Values& values;
};

struct ObjectColumn {
    std::string name;
    reference::Features needs;
    std::function<void(const Cells&)> fill;
    bool only_in_planes = false;
    bool only_by_name = false; ///< Whether it is left out unless its whole name is given.
};

/// A perimeter is defined only for those.
bool has_square_pixels(const VoxelSize& voxel);

/// All that follow `t`, `c` and `label`, in their order.
const std::vector<ObjectColumn>& object_columns();

} // namespace climg::segmentation
