#include "reference/project.hpp"

#include "core/pixel.hpp"
#include "engine/recipe.hpp"
#include "ops/entries.hpp"

#include <climg/project.hpp>

namespace climg {
namespace {

using engine::Node;
using engine::Planner;

void add_kernel(engine::Step& step, Planner& planner, Axis axis, Reduction reduction) {
    const ImageInfo& input = step.inputs.front()->info;
    const bool sums = reduction == Reduction::mean || reduction == Reduction::sum;
    const bool wide = sums && (needs_double(input.type) || needs_double(step.output.type));
    const int group = std::min(planner.tuning()->group, 64);
    // A CPU wants whole cache lines from each row. A GPU gets those from its neighbours.
    const Index columns = planner.tuning()->lanes > 1 ? 256 : 1;

    device::Program program("projection/project.cl", group);
    program.define("INPUT", planner.stored(input.type))
        .define("OUTPUT", planner.stored(step.output.type))
        .define("REAL", planner.real(wide))
        .define("SUMS", sums)
        .define("MAXIMUM", reduction == Reduction::maximum);
    if (axis != Axis::x) {
        program.define("COLUMNS", columns);
    }

    const Index length = input.shape[axis];
    const auto divisor = static_cast<std::int32_t>(reduction == Reduction::mean ? length : 1);
    const Zyx<Index> block{1, 1, axis == Axis::x ? 1 : group * columns};
    step.on_device = [=](const device::Launcher& launch, engine::Tiles inputs,
                         const device::Tile& tile) {
        const device::Tile output = tile.transposed(axis == Axis::z);
        device::Groups groups = cover(output, block, 8 * static_cast<double>(length));
        groups.iterations = axis == Axis::x ? length / group : length * (columns + 1);
        launch(program, "project", groups,
               {inputs.front().transposed(axis == Axis::z), output, divisor});
    };
}

void notice_surprises(Planner& planner, const Project& project, const ImageInfo& input) {
    const Shape& shape = input.shape;
    if (shape[project.axis] == 1) {
        std::string words = text("the image has length 1 along ", letter(project.axis),
                                 ", so its projection is only a copy");
        if (project.axis == Axis::z && shape.t * shape.c > 1) {
            words += text("; to project its ", shape.t > 1 ? "frames" : "channels",
                          ", label them as z (--axes ", shape.t > 1 && shape.c > 1 ? "ZC" : "Z",
                          "YX on the command line)");
        }
        planner.notice(words);
    } else if (project.reduction == Reduction::sum &&
               !is_float(project.type.value_or(input.type))) {
        planner.notice(text("a sum of ", input.type, " pixels stays ", input.type,
                            ", and is cut off at that type's limits; for the whole sum, set the "
                            "type to float32 or float64 (--type on the command line)"));
    }
}

const Node& plan(Planner& planner, const Project& project, const Node& input) {
    const Axis axis = project.axis;
    const Reduction reduction = project.reduction;
    if (axis != Axis::z && axis != Axis::y && axis != Axis::x) {
        throw InvalidArgument(text("the axis is number ", static_cast<int>(axis),
                                   " of t, c, z, y, x; expected z, y or x"));
    }
    if (reduction < Reduction::maximum || reduction > Reduction::sum) {
        throw InvalidArgument(text("there is no reduction number ", static_cast<int>(reduction)));
    }

    engine::Step step{.inputs = {&input}, .output = input.info};
    step.output.shape[axis] = 1;
    step.output.type = result_type(input.info.type, project.type);
    notice_surprises(planner, project, input.info);
    step.needs = [axis, length = input.info.shape[axis]](std::size_t, Region window) {
        window.shape[axis] = length;
        return window;
    };
    if (planner.tuning() != nullptr) {
        add_kernel(step, planner, axis, reduction);
    } else {
        step.on_host = [=](engine::InputWindows inputs, const OutputWindow& output) {
            reference::project(axis, reduction, inputs.front().pixels, output.pixels);
        };
    }
    return planner.add(std::move(step));
}

Operation build_project(const ops::Arguments& arguments) {
    const auto& axis = ops::get<std::string>(arguments, "axis");
    const auto& reduction = ops::get<std::string>(arguments, "reduction");
    return Project{.axis = axis == "z"   ? Axis::z
                           : axis == "y" ? Axis::y
                                         : Axis::x,
                   .reduction = reduction == "maximum"   ? Reduction::maximum
                                : reduction == "minimum" ? Reduction::minimum
                                : reduction == "mean"    ? Reduction::mean
                                                         : Reduction::sum,
                   .type = ops::type_from(arguments)};
}

ops::Accuracy projection_accuracy(const ops::Arguments& arguments) {
    const auto& reduction = ops::get<std::string>(arguments, "reduction");
    return reduction == "maximum" || reduction == "minimum" ? ops::Accuracy::exact
                                                            : ops::Accuracy::of_input;
}

} // namespace

Project::operator Operation() const {
    return engine::make_operation(*this, plan);
}

ops::Entry ops::project_entry() {
    using Kind = Parameter::Kind;
    return {.name = "project",
            .summary = "Reduces an axis to its maximum, minimum, mean or sum.",
            .parameters = {{"axis", Kind::choice, "The axis to reduce", "z", {"z", "y", "x"}},
                           {"reduction",
                            Kind::choice,
                            "A sum of integers saturates unless the type is a float",
                            "maximum",
                            {"maximum", "minimum", "mean", "sum"}},
                           type_parameter()},
            .build = build_project,
            .accuracy = projection_accuracy,
            .examples = {{},
                         {{"axis", "x"}, {"reduction", "minimum"}},
                         {{"axis", "y"}, {"reduction", "mean"}},
                         {{"axis", "x"}, {"reduction", "sum"}, {"type", "float32"}}}};
}

} // namespace climg
