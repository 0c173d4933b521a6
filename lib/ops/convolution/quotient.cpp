#include "ops/convolution/quotient.hpp"

#include "core/parallel.hpp"
#include "core/pixel.hpp"
#include "core/views.hpp"

namespace climg::ops {
namespace {

/// Launches one of the file's kernels on a step's tiles, and then `number`.
void use_kernel(engine::Step& step, const device::Tuning& tuning, const char* kernel,
                PixelType pixel, PixelType sum, std::size_t inputs, Index number) {
    const Index run = tuning.group > 1 ? 4 : 4096;
    device::Program program("convolution/quotient.cl", tuning.group);
    program.define("PIXEL", pixel).define("SUM", sum).define("RUN", run);
    step.on_device = [=](const device::Launcher& launcher, engine::Tiles tiles,
                         const device::Tile& output) {
        std::vector<device::Argument> arguments(inputs, tiles.back());
        arguments.front() = tiles.front();
        arguments.insert(arguments.end(), {output, static_cast<std::int32_t>(number)});
        launcher.launch(program, kernel, cover(output, {1, 1, run * program.group()}, 100),
                        arguments);
    };
}

/// Sets each pixel of an output to `value(at)`, whose argument counts from the output's corner.
template <class T, class Value> void set_pixels(const ImageView& output, Value value) {
    const Shape& shape = output.shape();
    parallel_for(shape.pixels() / shape.x, divide_up(Index{1} << 16, shape.x),
                 [&](Index begin, Index end) {
                     for (Index row = begin; row < end; ++row) {
                         for (Position at = row_position(shape, row); at.x < shape.x; ++at.x) {
                             *reinterpret_cast<T*>(output.data(at)) = value(at);
                         }
                     }
                 });
}

template <class T> T pixel_at(const InputWindow& input, const Position& at) {
    return *reinterpret_cast<const T*>(input.pixels.data(at));
}

/// Long division in base 2^32, of high * 2^32 + low.
template <class T> T rounded_quotient(std::int64_t high, std::int64_t low, Index count) {
    const std::int64_t rest = (modulo(high, count) << 32) + low;
    const auto floor_of = [count](std::int64_t sum) {
        return static_cast<std::uint64_t>((sum - modulo(sum, count)) / count);
    };
    const auto below = static_cast<T>((floor_of(high) << 32) + floor_of(rest));
    const Index twice = 2 * modulo(rest, count);
    const bool up = twice > count || (twice == count && std::cmp_greater_equal(below, 0));
    return static_cast<T>(up ? below + 1 : below);
}

} // namespace

std::int64_t half_of(const Scalar& pixel, bool high) {
    const auto half = [high](auto whole) {
        return static_cast<std::int64_t>(high ? whole >> 32 : whole & 0xffff'ffff);
    };
    return saturate<double>(pixel) < 0 ? half(saturate<std::int64_t>(pixel))
                                       : half(saturate<std::uint64_t>(pixel));
}

const engine::Node& add_half(engine::Planner& planner, const engine::Node& image, bool high) {
    engine::Step step{.inputs = {&image}, .output = image.info};
    step.output.type = PixelType::int64;
    if (const device::Tuning* tuning = planner.tuning()) {
        use_kernel(step, *tuning, "halve", image.info.type, PixelType::int64, 1, high ? 1 : 0);
    }
    step.on_host = [high](engine::InputWindows inputs, const OutputWindow& output) {
        const InputWindow input = inputs.front().crop(output.region());
        set_pixels<std::int64_t>(output.pixels, [&](const Position& at) {
            return half_of(is_signed(input.pixels.type())
                               ? Scalar(pixel_at<std::int64_t>(input, at))
                               : pixel_at<std::uint64_t>(input, at),
                           high);
        });
    };
    return planner.add(std::move(step));
}

const engine::Node& add_quotient(engine::Planner& planner, engine::Nodes sums, Index count,
                                 const ImageInfo& image) {
    engine::Step step{.inputs = {sums.begin(), sums.end()}, .output = image};
    if (const device::Tuning* tuning = planner.tuning()) {
        use_kernel(step, *tuning, "quotient", image.type, sums.front()->info.type, 2, count);
    }
    step.on_host = [count](engine::InputWindows inputs, const OutputWindow& output) {
        const InputWindow lows = inputs.front().crop(output.region());
        const InputWindow highs = inputs.back().crop(output.region());
        const bool is_narrow = lows.pixels.type() == PixelType::int32;
        dispatch(output.pixels.type(), [&]<class T>(T) {
            if constexpr (std::is_integral_v<T>) {
                set_pixels<T>(output.pixels, [&](const Position& at) {
                    return rounded_quotient<T>(inputs.size() > 1 ? pixel_at<std::int64_t>(highs, at)
                                                                 : 0,
                                               is_narrow ? pixel_at<std::int32_t>(lows, at)
                                                         : pixel_at<std::int64_t>(lows, at),
                                               count);
                });
            }
        });
    };
    return planner.add(std::move(step));
}

} // namespace climg::ops
