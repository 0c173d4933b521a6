// A program may include any of these by name.

#include <climg/border.hpp>
#include <climg/climg.hpp>
#include <climg/context.hpp>
#include <climg/device.hpp>
#include <climg/error.hpp>
#include <climg/export.hpp>
#include <climg/expression.hpp>
#include <climg/footprint.hpp>
#include <climg/gaussian.hpp>
#include <climg/geometry.hpp>
#include <climg/image.hpp>
#include <climg/log.hpp>
#include <climg/matrix.hpp>
#include <climg/morphology.hpp>
#include <climg/opencl.hpp>
#include <climg/operation.hpp>
#include <climg/per_axis.hpp>
#include <climg/pixel.hpp>
#include <climg/project.hpp>
#include <climg/shape.hpp>
#include <climg/spacing.hpp>
#include <climg/stream.hpp>
#include <climg/tiff.hpp>
