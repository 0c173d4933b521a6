#include "ops/expression/kernel.hpp"

#include "core/pixel.hpp"

#include <climg/expression.hpp>

#include <algorithm>
#include <bit>

// The host's side of cl_kernels/expression/evaluate.cl.

namespace climg::ops {
namespace {

using device::type_name;

/// Up to this many numbers are passed by value. With 16 images, that nears OpenCL's smallest limit
/// on a kernel's arguments, 1 KiB. More go in a table.
constexpr std::size_t numbers_by_value = 8;

/// The formula's numbers in their types, each in the low bits of a word.
std::vector<std::uint64_t> pack_numbers(const Formula& formula) {
    std::vector<std::uint64_t> words;
    for (const Instruction& instruction : formula) {
        if (instruction.code != Opcode::number) {
            continue;
        }
        words.push_back(dispatch(instruction.type, [&]<class T>(T) -> std::uint64_t {
            const T number = saturate<T>(instruction.number);
            if constexpr (std::is_same_v<T, float>) {
                return std::bit_cast<std::uint32_t>(number);
            } else if constexpr (std::is_same_v<T, double>) {
                return std::bit_cast<std::uint64_t>(number);
            } else {
                return static_cast<std::make_unsigned_t<T>>(number);
            }
        }));
    }
    return words;
}

std::string write_cast(PixelType to, PixelType from, const std::string& value) {
    // NVIDIA's compiler loses track of the sign when convert_long_sat of a uint is added to itself.
    const bool widens =
        !is_float(from) && size_of(to) > size_of(from) && (is_signed(to) || !is_signed(from));
    if (is_float(to) || widens) {
        return text("(", type_name(to), ")", value);
    }
    if (is_float(from)) {
        return text(type_name(to), "_from_", type_name(from), "(", value, ")");
    }
    return text("convert_", type_name(to), "_sat(", value, ")");
}

std::string write_operator(const Formula& formula, const Instruction& instruction) {
    const auto& [first, second, third] = instruction.operands;
    const std::string a = text("v", first);
    const std::string b = text("v", second);
    const PixelType from = formula[first].type;
    if (instruction.saturating) {
        const char* name = instruction.code == Opcode::add        ? "sum"
                           : instruction.code == Opcode::subtract ? "difference"
                                                                  : "product";
        return text(type_name(instruction.type), "_from_wide(wide_", name, "(wide_from_",
                    type_name(from), "(", a, "), wide_from_", type_name(formula[second].type), "(",
                    b, ")))");
    }
    const char* family = is_float(from) ? "float" : is_signed(from) ? "signed" : "unsigned";
    const std::string division = text(family, "(", type_name(from), ", ", a, ", ", b, ")");
    switch (instruction.code) {
    case Opcode::cast: return write_cast(instruction.type, from, a);
    case Opcode::absolute:
        return is_float(from) ? text("fabs(", a, ")")
                              : text("MAGNITUDE(", type_name(instruction.type), ", ", a, ")");
    case Opcode::sqrt: return text("sqrt(", a, ")");
    case Opcode::exp: return text("exp(", a, ")");
    case Opcode::log: return text("log(", a, ")");
    case Opcode::add: return text(a, " + ", b);
    case Opcode::subtract: return text(a, " - ", b);
    case Opcode::multiply: return text(a, " * ", b);
    case Opcode::divide: return text(a, " / ", b);
    case Opcode::floor_divide: return text("FLOOR_DIVIDE_", division);
    case Opcode::modulo: return text("MODULO_", division);
    case Opcode::pow: return text("POWER(", a, ", ", b, ")");
    case Opcode::minimum: return text("MINIMUM(", a, ", ", b, ")");
    case Opcode::maximum: return text("MAXIMUM(", a, ", ", b, ")");
    case Opcode::less: return text(a, " < ", b);
    case Opcode::less_equal: return text(a, " <= ", b);
    case Opcode::equal: return text(a, " == ", b);
    case Opcode::not_equal: return text(a, " != ", b);
    default: return text(a, " ? ", b, " : v", third);
    }
}

/// Statements that leave each value of a formula in a variable, the last in `result`. `input` names
/// an image's pixel, and `number` the word that holds a number.
std::string write_statements(const Formula& formula, const auto& input, const auto& number) {
    std::string body;
    for (std::size_t i = 0, numbers = 0; i < formula.size(); ++i) {
        const Instruction& instruction = formula[i];
        const std::string_view type = type_name(instruction.type);
        std::string value;
        if (instruction.code == Opcode::input) {
            value = input(instruction.operands[0]);
        } else if (instruction.code == Opcode::number) {
            value = text(instruction.type == PixelType::float32   ? "as_float((uint)"
                         : instruction.type == PixelType::float64 ? "as_double("
                                                                  : text("(", type, ")("),
                         number(numbers++), ")");
        } else {
            value = write_operator(formula, instruction);
        }
        body += text(" \\\n    const ", type, " v", i, " = ", value, ";");
    }
    return text(body, " const ", type_name(formula.back().type), " result = v", formula.size() - 1,
                ";");
}

/// The macros INPUTS and FORMULA. `steps` has a '0' or a '1' for each input.
std::string write_macros(const Formula& formula, std::string_view steps, bool table) {
    std::string inputs = "#define INPUTS(X)";
    for (const Instruction& instruction : formula) {
        if (instruction.code == Opcode::input) {
            const std::size_t image = instruction.operands[0];
            inputs +=
                text(" X(input", image, ", ", type_name(instruction.type), ", ", steps[image], ")");
        }
    }
    const auto input = [](std::size_t image) { return text("input", image, "_pixel"); };
    const auto number = [table](std::size_t i) {
        return table ? text("numbers[", i, "]") : text("numbers.s", i);
    };
    return text(inputs, "\n#define FORMULA", write_statements(formula, input, number), '\n');
}

/// All that write_macros() depends on, which leaves out the values of numbers.
std::string identity_of(const Formula& formula, std::string steps) {
    for (const Instruction& instruction : formula) {
        steps += {static_cast<char>(instruction.code), static_cast<char>(instruction.type),
                  static_cast<char>(instruction.saturating)};
        for (const std::size_t operand : instruction.operands) {
            steps += {static_cast<char>(operand % 256), static_cast<char>(operand / 256)};
        }
    }
    return steps;
}

/// The output and the inputs of a launch, with their axes joined wherever all of them run on from
/// one axis into the next. Dense tiles become one long row. The fastest axis comes first.
class JoinedAxes {
public:
    JoinedAxes(engine::Tiles inputs, const device::Tile& output, std::string_view steps) {
        const std::size_t images = inputs.size() + 1;
        sizes_.front() = output.shape().x;
        for (std::size_t i = 0; i < images; ++i) {
            strides_[i].front() = i == 0 ? 1 : steps[i - 1] - '0';
        }
        std::size_t last = 0;
        for (const Axis axis : {Axis::y, Axis::z, Axis::c, Axis::t}) {
            if (output.shape()[axis] == 1) {
                continue;
            }
            const auto stride = [&](std::size_t i) {
                const device::Tile& tile = i == 0 ? output : inputs[i - 1];
                return tile.whole[axis] == 1 ? 0 : tile.strides[axis];
            };
            bool runs_on = true;
            for (std::size_t i = 0; i < images; ++i) {
                runs_on = runs_on && stride(i) == strides_[i][last] * sizes_[last];
            }
            if (!runs_on) {
                ++last;
                for (std::size_t i = 0; i < images; ++i) {
                    strides_[i][last] = stride(i);
                }
            }
            sizes_[last] *= output.shape()[axis];
        }
    }

    [[nodiscard]] const std::array<Index, 5>& sizes() const { return sizes_; }

    /// Of image 0, the output, or of an input; along every axis but the first.
    [[nodiscard]] std::array<Index, 4> strides(std::size_t image) const {
        const auto& all = strides_[image];
        return {all[1], all[2], all[3], all[4]};
    }

private:
    std::array<Index, 5> sizes_{1, 1, 1, 1, 1};
    std::array<std::array<Index, 5>, Expression::max_inputs + 1> strides_{};
};

/// The pixels of one work-item. On a GPU, enough loads in flight to saturate memory, unless that
/// would cost too many registers or too long a compile. In a group of one, a long loop.
int pixels_per_item(const device::Tuning& tuning, std::size_t inputs, std::size_t instructions) {
    if (tuning.group == 1) {
        return 4096;
    }
    return instructions > 128 ? 1 : instructions > 32 || inputs > 4 ? 2 : 8;
}

} // namespace

device::Ending::Link link_for(const std::shared_ptr<const Formula>& formula) {
    const auto write = [formula](std::size_t first) {
        return write_statements(
            *formula, [](std::size_t) { return "made"; },
            [first](std::size_t i) { return text("numbers.s", first + i); });
    };
    return {formula->back().type, pack_numbers(*formula), identity_of(*formula, ""), write};
}

void add_kernel(engine::Step& step, const device::Tuning& tuning,
                const std::shared_ptr<const Formula>& formula) {
    std::string steps;
    for (const engine::Node* input : step.inputs) {
        steps += input->info.shape.x < step.output.shape.x ? '0' : '1';
    }
    std::vector<std::uint64_t> numbers = pack_numbers(*formula);
    const bool table = numbers.size() > numbers_by_value;
    const int pixels = pixels_per_item(tuning, steps.size(), formula->size());
    const int group = std::min(tuning.group, 128);
    const Index block = Index{group} * pixels;
    const double work = static_cast<double>(block) * 4 * static_cast<double>(formula->size());

    device::Program program("expression/evaluate.cl", group);
    program.define("OUTPUT", type_name(formula->back().type))
        .define("PIXELS", pixels)
        .define("NUMBERS_IN_TABLE", table)
        .generate(identity_of(*formula, steps),
                  [=] { return write_macros(*formula, steps, table); });

    step.programs = {program};
    step.on_device = [program = std::move(program), numbers = std::move(numbers), steps, table,
                      block, work](const device::Launcher& launcher, engine::Tiles inputs,
                                   const device::Tile& output) {
        const JoinedAxes axes(inputs, output, steps);
        const auto& sizes = axes.sizes();
        const auto width = std::bit_ceil(static_cast<std::uint64_t>(std::min(sizes[0], block)));

        std::vector<device::Argument> arguments;
        arguments.reserve(3 * inputs.size() + 7);
        arguments.emplace_back(std::int32_t{std::countr_zero(width)});
        arguments.emplace_back(std::array{sizes[0], sizes[1], sizes[2], sizes[3]});
        if (table) {
            arguments.emplace_back(device::Lookup(numbers));
        } else {
            std::array<std::uint64_t, numbers_by_value> vector{};
            std::copy(numbers.begin(), numbers.end(), vector.begin());
            arguments.emplace_back(vector);
        }
        arguments.emplace_back(launcher.ending());
        for (std::size_t i = 0; i <= inputs.size(); ++i) {
            arguments.emplace_back(axes.strides(i));
        }
        for (std::size_t i = 0; i <= inputs.size(); ++i) {
            const device::Tile& tile = i == 0 ? output : inputs[i - 1];
            arguments.emplace_back(*tile.buffer);
            arguments.emplace_back(tile.offset);
        }
        const auto columns = static_cast<Index>(width);
        const Zyx<Index> groups{sizes[2] * sizes[3] * sizes[4],
                                divide_up(sizes[1], block / columns), divide_up(sizes[0], columns)};
        launcher.launch(program, "evaluate", {.count = groups, .work = work}, arguments);
    };
}

} // namespace climg::ops
