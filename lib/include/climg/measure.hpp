#pragma once

#include <climg/operation.hpp>

#include <string>
#include <vector>

namespace climg {

/// A table of labelled objects, with a row for each label in rising order. The values are those of
/// scikit-image's `regionprops`, in the unit of the voxel size. A run takes the labels, and perhaps
/// an image of intensities:
///
///     const Table cells = gpu.measure(Measure{}, {labels, image});
///     const std::vector<double>& areas = cells.column<double>("area");
///
/// One channel of labels over several of intensities gives rows for each. docs/segmentation.md
/// lists the columns.
struct CLIMG_API Measure {
    /// What to give after `t`, `c` and `label`, if not everything. Nothing else is computed. A name
    /// such as "centroid" or "intensity" stands for all that start with it.
    std::vector<std::string> columns = {};

    operator Operation() const;
};

} // namespace climg
