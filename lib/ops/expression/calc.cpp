#include "core/channels.hpp"
#include "core/pixel.hpp"
#include "ops/expression/kernel.hpp"
#include "ops/expression/term.hpp"
#include "ops/expression/typing.hpp"
#include "reference/evaluate.hpp"

#include <algorithm>
#include <unordered_map>

// Plans an expression: as one step, or as one for each operator.

namespace climg {
namespace {

using engine::Node;
using engine::Planner;
using ops::Term;

/// The distinct terms of an expression, each after its operands.
class Listing {
public:
    struct Line {
        const Term* term = nullptr;
        std::array<std::size_t, 3> operands = {};
    };

    explicit Listing(Expression expression) : expression_(std::move(expression)) {
        std::unordered_map<const Term*, std::size_t> places;
        add(Term::of(expression_), places);
        if (lines_.back().term->code == Opcode::number) {
            throw InvalidArgument(text("the expression is the number ", lines_.back().term->number,
                                       "; expected it to use an image"));
        }
    }

    [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

private:
    std::size_t add(const Term& term, std::unordered_map<const Term*, std::size_t>& places) {
        if (const auto found = places.find(&term); found != places.end()) {
            return found->second;
        }
        Line line{.term = &term};
        for (std::size_t i = 0; i < operand_count(term.code); ++i) {
            line.operands[i] = add(*term.operands[i], places);
        }
        if (lines_.size() == Expression::max_terms) {
            throw InvalidArgument(text("the expression has more than ", Expression::max_terms,
                                       " images, numbers and operators"));
        }
        lines_.push_back(line);
        return places[&term] = lines_.size() - 1;
    }

    Expression expression_;
    std::vector<Line> lines_;
};

/// The shape that images broadcast to. Each label comes from the first image that it fits.
ImageInfo broadcast(const std::vector<const Node*>& images) {
    ImageInfo result;
    for (const Node* image : images) {
        const Shape before = result.shape;
        for (const Axis axis : all_axes) {
            const Index length = image->info.shape[axis];
            if (length != 1 && before[axis] != 1 && length != before[axis]) {
                throw InvalidArgument(text("images of ", before, " and ", image->info.shape,
                                           " differ along ", letter(axis),
                                           "; expected equal lengths, or 1"));
            }
            result.shape[axis] = std::max(length, before[axis]);
        }
    }
    for (const bool whole : {true, false}) {
        for (const Node* image : images) {
            const ImageInfo& info = image->info;
            if ((info.shape == result.shape) == whole && result.spacing == Spacing{}) {
                result.spacing = info.spacing;
            }
            if (info.shape.c == result.shape.c && result.channel_names.empty() && !result.rgb) {
                result.channel_names = info.channel_names;
                result.rgb = info.rgb;
            }
            if (info.shape.c == result.shape.c && result.channels.empty()) {
                result.channels = info.channels;
            }
            if (info.shape.t == result.shape.t && !result.frame_interval) {
                result.frame_interval = info.frame_interval;
            }
        }
    }
    return result;
}

/// One step in the making.
class Pass {
public:
    /// Only a step that is `fused` may share a kernel with its neighbours in a pipeline.
    explicit Pass(bool fused) : fused_(fused) {}

    ops::Operand read(const Node& image) {
        const auto place = static_cast<std::size_t>(
            std::find(images_.begin(), images_.end(), &image) - images_.begin());
        if (place == images_.size()) {
            images_.push_back(&image);
            operands_.push_back(writer_.input(place, image.info.type));
        }
        return operands_[place];
    }

    /// `operand_of` gives the operand for a line of the listing.
    ops::Operand apply(const Listing::Line& line, const auto& operand_of) {
        const std::size_t count = operand_count(line.term->code);
        std::array<ops::Operand, 3> operands;
        for (std::size_t i = 0; i < count; ++i) {
            operands[i] = operand_of(line.operands[i]);
        }
        return writer_.apply(line.term->code, {operands.data(), count}, line.term->type);
    }

    /// The step makes an image of `info`, but of the result's type.
    const Node& finish(Planner& planner, const ops::Operand& result, ImageInfo info) && {
        const auto formula = std::make_shared<Formula>(std::move(writer_).finish(result));
        for (Instruction& instruction : *formula) {
            if (is_float(instruction.type)) {
                instruction.type = planner.real(instruction.type == PixelType::float64);
            }
        }
        info.type = result.type;
        engine::Step step{.inputs = std::move(images_), .output = std::move(info)};
        if (const device::Tuning* tuning = planner.tuning()) {
            ops::add_kernel(step, *tuning, formula);
            step.takes_ending = fused_;
            if (fused_ && step.inputs.size() == 1 && formula->size() <= longest_ending) {
                step.as_ending = std::make_shared<device::Ending::Link>(ops::link_for(formula));
            }
        } else {
            step.on_host = [formula](engine::InputWindows inputs, const OutputWindow& output) {
                reference::evaluate(*formula, inputs, output);
            };
            step.scratch = [formula](const Shape&, const Shape& output) {
                return reference::formula_scratch(*formula, output);
            };
        }
        return planner.add(std::move(step));
    }

    [[nodiscard]] const std::vector<const Node*>& images() const { return images_; }

private:
    /// A kernel repeats its ending for each pixel of a batch, so a long one is slow to compile.
    static constexpr std::size_t longest_ending = 32;

    bool fused_;
    ops::FormulaWriter writer_;
    std::vector<const Node*> images_;
    std::vector<ops::Operand> operands_;
};

/// What the result is like, but for its type.
ImageInfo describe_result(const Listing& listing, engine::Nodes inputs) {
    std::vector<const Node*> used;
    for (std::size_t image = 0; image < inputs.size(); ++image) {
        if (std::any_of(listing.lines().begin(), listing.lines().end(), [&](const auto& line) {
                return line.term->code == Opcode::input && line.term->image == image;
            })) {
            used.push_back(inputs[image]);
        }
    }
    ImageInfo result = broadcast(used);
    // Only a cast to a type that spans the range leaves the pixels on their scale.
    const auto keeps_scale = [&](const Listing::Line& line) {
        const Term& term = *line.term;
        const auto spans = [&](const ChannelInfo& channel) {
            const auto [low, high] = channel.range.value_or(DisplayRange{});
            const PixelType type = term.type.value_or(PixelType::float64);
            return is_float(type) ||
                   (holds(type, std::round(low)) && holds(type, std::round(high)));
        };
        return term.code == Opcode::input ||
               (term.code == Opcode::cast &&
                std::all_of(result.channels.begin(), result.channels.end(), spans));
    };
    if (!std::all_of(listing.lines().begin(), listing.lines().end(), keeps_scale)) {
        forget_ranges(result);
    }
    return result;
}

const Node& plan_fused(Planner& planner, const Listing& listing, engine::Nodes inputs) {
    Pass pass(true);
    std::vector<ops::Operand> values;
    values.reserve(listing.lines().size());
    for (const Listing::Line& line : listing.lines()) {
        const Term& term = *line.term;
        values.push_back(term.code == Opcode::input ? pass.read(*inputs[term.image])
                         : term.code == Opcode::number
                             ? ops::number_operand(term.number, term.type)
                             : pass.apply(line, [&](std::size_t place) { return values[place]; }));
    }
    return std::move(pass).finish(planner, values.back(), describe_result(listing, inputs));
}

const Node& plan_unfused(Planner& planner, const Listing& listing, engine::Nodes inputs) {
    const ImageInfo result = describe_result(listing, inputs);
    std::vector<const Node*> images; // Null for numbers.
    for (const Listing::Line& line : listing.lines()) {
        if (operand_count(line.term->code) == 0) {
            images.push_back(line.term->code == Opcode::input ? inputs[line.term->image] : nullptr);
            continue;
        }
        Pass pass(false);
        const ops::Operand value = pass.apply(line, [&](std::size_t place) {
            const Term& term = *listing.lines()[place].term;
            return images[place] != nullptr ? pass.read(*images[place])
                                            : ops::number_operand(term.number, term.type);
        });
        ImageInfo info = &line == &listing.lines().back() ? result : broadcast(pass.images());
        images.push_back(&std::move(pass).finish(planner, value, std::move(info)));
    }
    return *images.back();
}

} // namespace

Calc::operator Operation() const {
    const auto plan = fused ? plan_fused : plan_unfused;
    return engine::make_operation(
        expression.arity(),
        [plan, listing = Listing(type ? cast(expression, *type) : expression)](
            Planner& planner, engine::Nodes inputs) -> const Node& {
            return plan(planner, listing, inputs);
        });
}

Expression::operator Operation() const {
    return Calc{.expression = *this};
}

} // namespace climg
