#pragma once

#include "engine/recipe.hpp"
#include "reference/survey.hpp"

// What several operations of this family ask of their inputs and their kernels.

namespace climg::segmentation {

using engine::Node;
using engine::Planner;

/// An image that has the input's shape, voxel size and channels, but is not a picture in colour.
ImageInfo derived_from(const Node& input, PixelType type);

/// Throws InvalidArgument unless it is 1, 2 or 3. Returns the least that means the same.
int checked_connectivity(int connectivity, const Shape& image);

/// Throws InvalidArgument unless `other` has the shape of `first`. The names are for the message.
void require_same_shape(const Node& other, std::string_view name, const Node& first,
                        std::string_view first_name);

/// These throw InvalidArgument unless a type, and then the surveyed values, can be labels.
void require_label_type(PixelType type, std::string_view name);
void require_label_values(const reference::Survey& survey, PixelType type, std::string_view name);

/// The same labels as uint32. If their type has other values too, a fold checks them first.
const Node& as_labels(Planner& planner, const Node& input, std::string_view name = "labels");

/// One channel, `count` times over.
const Node& repeat_channel(Planner& planner, const Node& input, Index count);

/// A voxel size that is known along every axis that counts.
struct VoxelSize {
    Zyx<double> sides = {1, 1, 1};
    Unit unit = Unit::pixel;
};

/// The image's own, or else one pixel. The axes that count are those where `extent` is above 1.
VoxelSize voxel_size_of(Planner& planner, const Spacing& spacing, const Shape& extent);

/// For a kernel that only tells pixels apart: defines `name` as their bits, and SIGN_OF_ZERO.
void define_bits(device::Program& program, std::string_view name, PixelType type);

/// For a kernel that includes neighbours.cl.
void define_neighbours(device::Program& program, int connectivity, const Shape& image,
                       PixelType compared);

/// For a kernel whose groups each take ROWS rows of COLUMNS pixels. Returns that block.
Zyx<Index> define_rows(device::Program& program, Index rows = 8);

/// An int3 of x, y and z, in OpenCL C.
std::string int3_of(const Zyx<Index>& values);

/// A dense tile for a window, which lies `offset` bytes into the step's working memory.
device::Tile scratch_tile(const device::Launcher& launch, std::size_t offset,
                          const device::Tile& like, PixelType type);

} // namespace climg::segmentation
