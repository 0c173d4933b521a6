#pragma once

#include "ops/arguments.hpp"

#include <climg/expression.hpp>
#include <climg/operation.hpp>

#include <functional>

namespace climg::ops {

/// Arguments as text, for parse_value(): {{"radius", "10"}, {"footprint", "ball"}}.
using Example = std::map<std::string, std::string>;

/// How closely a device must agree with the CPU path. docs/conventions.md gives the bounds. In a
/// table the rule is for columns of floats: whole numbers and text are always exact.
enum class Accuracy {
    exact,     ///< To the bit: the operation only picks pixels, or works on integers.
    ieee,      ///< To the bit as well, unless float stands in for double. Then as the next.
    of_result, ///< Within a small fraction of the largest result.
    of_input,  ///< Within a small fraction of the largest pixel of the inputs.
    /// As of_input, for a recursive filter: how far a NaN or an infinity spreads is left open.
    of_finite_input,
    exact_in_integers, ///< As of_input, but a result of integers agrees to the bit.
    iterated, ///< Within a larger fraction of the largest result. Tiles agree only that well.
    of_drift, ///< Shifts agree within a hundredth of a pixel, and images as well as that allows.
};

/// What an operation gives.
enum class Result {
    intensities,
    mask, ///< uint8 0 or 1, which is `bool` in Python.
    labels,
    table,
};

/// Images that suit an input. The conformance suite and `clbench` make theirs from this.
struct Sample {
    enum class Content {
        noise,   ///< Over the whole range of an integer type. Floats lie within 1000 of zero.
        spots,   ///< Bright objects on a dark, noisy background. Values lie from 0 to 4000 at most.
        mask,    ///< 1 on those objects, and 0 between them.
        labels,  ///< A number on each of them, and 0 between them.
        markers, ///< That number on a few pixels of each.
        coordinates, ///< A smooth map of the image onto itself, with a channel for each last axis.
        drifting, ///< A smooth texture that moves a little from frame to frame, under some noise.
    };
    /// What the suite may put among the pixels of floats.
    enum class Specials { none, nan, nan_and_infinity };

    Content content = Content::noise;
    Specials specials = Specials::nan_and_infinity;
    /// Empty means any. Further images then have the type of the first.
    std::vector<PixelType> types = {};
    /// Shorter axes are lengthened to this. Channels are named "c0", "c1" and so on.
    Shape smallest = {};
    /// The shape of the run's image number `index`, from 1 on. If unset, that of the first.
    std::function<Shape(const Arguments&, const Shape& first, std::size_t index)> shape = {};
};

/// An image that an operation takes. The first is the one that a pipeline hands on. The others are
/// options on a command line (`--markers M.tif`), and keyword arguments in Python.
struct InputImage {
    enum class Count {
        one,
        optional, ///< Arguments hold the Index 1 under its name if it is given, and else 0.
        several,  ///< One or more. Arguments hold their number under its name, as an Index.
    };

    std::string name = "image";
    std::string help = {};
    Count count = Count::one;
    Sample sample = {};
    /// Whether it is laid over the first image, as a PSF is. It then has spatial axes and perhaps
    /// channels, and what a user says of the first image's axes and voxel size does not apply to
    /// it.
    bool is_kernel = false;
};

/// For an operation that can be given a table which it would otherwise measure itself. Callers that
/// need the table beforehand run the other operation first, with the same images and with those
/// arguments that it has too. This one then gets the table, and reads only the first image.
struct Prelude {
    std::string entry;     ///< The operation that gives the table.
    std::string parameter; ///< The one that takes it.
    std::string flag;      ///< With this option, the result's shape depends on the table.
};

/// An operation, described once for both programs, Python and the conformance tests.
struct Entry {
    std::string name;    ///< "tophat"
    std::string summary; ///< One sentence.
    std::vector<Parameter> parameters;
    /// Makes the operation from arguments that are complete and of the right kinds.
    std::function<Operation(const Arguments&)> build = {};
    /// From the same arguments.
    std::function<Accuracy(const Arguments&)> accuracy = [](const Arguments&) {
        return Accuracy::of_input;
    };
    /// What `clbench NAME` times when it is given no options.
    std::vector<Example> benchmarks = {};
    /// Adds to those what depends on the image, given the options that the user has typed.
    std::function<Example(const Example& typed, const ImageInfo&)> benchmark_for = {};
    /// Arguments that between them reach every kernel and special case. They must be valid for
    /// every image that the inputs' samples allow; those have a voxel size in um. The conformance
    /// suite varies the shape, the pixel type and the parameters that have samples. Emulators get
    /// only the first two. An input's name sets its count: {"images", "3"}.
    std::vector<Example> examples = {};
    /// In the order that a run takes them.
    std::vector<InputImage> inputs = {{}};
    Result result = Result::intensities;
    /// Whether its labels are those of objects in its input's intensities. `climg` can then measure
    /// them in the same command.
    bool finds_objects = false;
    /// Whether its work depends on the shapes of objects. The conformance suite then adds spirals,
    /// checkerboards and the like.
    bool follows_shapes = false;
    /// Whether the axis that a parameter chooses has length 1 in the result. Python can drop it.
    bool reduces_axis = false;
    std::optional<Prelude> prelude = {};
    /// The heading that help lists it under, such as "Morphology". registry() sets it.
    std::string family = {};
    /// For an operation whose first parameter is a formula. It is `build`, but with any images and
    /// numbers that the caller has named in place of `inputs`: `NAME=FILE` on a command line.
    std::function<Operation(const Arguments&, const Variables&)> with_variables = {};

    /// Throws InvalidArgument if there is none of that name.
    [[nodiscard]] const Parameter& parameter(std::string_view parameter_name) const;

    /// Null if there is none of that name.
    [[nodiscard]] const InputImage* input(std::string_view input_name) const;

    [[nodiscard]] Arguments parse(const Example& example) const;

    /// Checks the arguments, and adds the defaults. Throws InvalidArgument.
    [[nodiscard]] Arguments complete(Arguments arguments) const;

    /// The input that each image of a run stands for, in order. The arguments must be complete.
    [[nodiscard]] std::vector<const InputImage*> images(const Arguments& arguments) const;

    /// Completes the arguments, and builds.
    [[nodiscard]] Operation make(Arguments arguments) const;

    /// For an entry with a prelude: the operation that gives the table, and the one that follows.
    /// Both take the images that make() would. The arguments must be complete.
    [[nodiscard]] Operation make_prelude(const Arguments& arguments) const;
    [[nodiscard]] Operation make_after_prelude(Arguments arguments, const Table& table) const;
};

/// Every operation, in the order that help lists them.
const std::vector<Entry>& registry();

/// Throws InvalidArgument, listing what exists, if there is none of that name.
const Entry& find_entry(std::string_view name);

} // namespace climg::ops
