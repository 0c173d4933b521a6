#pragma once

// All of libclimg, except the opt-in <climg/opencl.hpp>. Start reading at context.hpp.

#include <climg/arrangement.hpp>
#include <climg/branch.hpp>
#include <climg/context.hpp>
#include <climg/deconvolve.hpp>
#include <climg/drift.hpp>
#include <climg/error.hpp>
#include <climg/expression.hpp>
#include <climg/filters.hpp>
#include <climg/gaussian.hpp>
#include <climg/geometry.hpp>
#include <climg/histogram.hpp>
#include <climg/labels.hpp>
#include <climg/measure.hpp>
#include <climg/morphology.hpp>
#include <climg/project.hpp>
#include <climg/rescale.hpp>
#include <climg/segmentation.hpp>
#include <climg/summarize.hpp>
#include <climg/table.hpp>
#include <climg/threshold.hpp>
#include <climg/tiff.hpp>
#include <climg/weights.hpp>
