#pragma once

#include "engine/recipe.hpp"
#include "reference/resampling.hpp"

namespace climg::ops {

/// Throws InvalidArgument unless there is a spline of this order.
void check_order(int order);

/// Sets one axis of a window to hold the taps of the coordinates from `low` to `high`.
void reach_taps(Region& window, Axis axis, double low, double high, Index margin, Index length,
                Border border);

/// Prefilters the axes that call for it, on the device, and moves the map past any padding.
const engine::Node& add_coefficients(engine::Planner& planner, Resampling& resampling,
                                     const engine::Node& input, PixelType real);

/// Adds whatever steps a resampling takes, on the device or the CPU path.
const engine::Node& add_resampling(engine::Planner& planner, Resampling resampling,
                                   const engine::Node& input, const ImageInfo& output);

/// For each frame, how far its content moves. It is asked when the plan runs, so it may read what
/// folds have found. Before they have run, it is empty.
using FrameShifts = std::function<std::vector<Zyx<double>>()>;

/// Adds a resampling that keeps the axes apart, after which each frame is shifted.
const engine::Node& add_shifts(engine::Planner& planner, Resampling resampling, FrameShifts shifts,
                               const engine::Node& input, const ImageInfo& output);

/// Sets Step::on_device for a resampling that neither averages nor prefilters. `padding` is what
/// the prefilter added at each end of y.
void add_sampler(engine::Step& step, const engine::Planner& planner, const Resampling& resampling,
                 PixelType real, Index padding);

/// Shrinks one axis to that of `output` by averaging, on the device.
const engine::Node& add_average(engine::Planner& planner, const engine::Node& input, Axis axis,
                                const ImageInfo& output, PixelType real);

} // namespace climg::ops
