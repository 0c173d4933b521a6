#include "clbench/commands/commands.hpp"
#include "clbench/terminal/statistics_table.hpp"
#include "clbench/timing/bench.hpp"
#include "common/console.hpp"
#include "core/axes.hpp"

#include <climg/expression.hpp>

#include <cmath>
#include <iostream>

namespace climg::bench {
namespace {

Calc flat_field(bool fused) {
    const Expression image = input(0);
    const Expression dark = input(1);
    const Expression flat = input(2);
    return {.expression = (image - dark) / (flat - dark) * 1000, .fused = fused};
}

Shape parse_shape(const std::string& words) {
    const ops::Parameter parameter{.name = "shape", .kind = ops::Parameter::Kind::integers};
    const auto lengths = std::get<PerAxis<Index>>(ops::parse_value(parameter, words));
    const auto [z, y, x] = spread<Index>(lengths, {.y = 2, .x = 2}, {1, 1, 1}, "shape");
    const Shape shape{.z = z, .y = y, .x = x};
    shape.validate();
    return shape;
}

/// The same three images and the right answer, for every mode.
class Correction {
public:
    explicit Correction(const Shape& shape) {
        for (unsigned seed = 0; seed < 3; ++seed) {
            images_.push_back(random_image({.shape = shape, .type = PixelType::uint16}, {}, seed));
        }
        expected_ =
            Context("reference")
                .run(flat_field(true), std::vector<ConstImageView>(images_.begin(), images_.end()));
    }

    [[nodiscard]] double bytes() const {
        return static_cast<double>(3 * images_.front().info().bytes() + expected_.info().bytes());
    }

    [[nodiscard]] std::vector<DeviceImage> upload(const Context& context) const {
        std::vector<DeviceImage> resident{context.upload(images_[0]), context.upload(images_[1]),
                                          context.upload(images_[2])};
        context.synchronize();
        return resident;
    }

    /// Fills in `verified` and `max_error`.
    void verify(const DeviceImage& result, Benchmark& benchmark) const {
        const Image downloaded = result.download();
        const auto actual = downloaded.pixels<float>();
        const auto expected = expected_.pixels<float>();
        benchmark.verified = true;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            if (actual[i] != expected[i] && !(std::isnan(actual[i]) && std::isnan(expected[i]))) {
                // OpenCL allows a division 2.5 units in the last place, and a product follows.
                const double error = std::abs(static_cast<double>(actual[i]) - expected[i]);
                benchmark.verified = benchmark.verified && std::isfinite(error) &&
                                     error <= 0x1p-21 * std::abs(expected[i]);
                benchmark.max_error = std::max(benchmark.max_error, error);
            }
        }
    }

private:
    std::vector<Image> images_;
    Image expected_;
};

DeviceImage finished(const Context& context, const Operation& operation,
                     const std::vector<DeviceImage>& inputs) {
    DeviceImage result = context.run(operation, inputs);
    context.synchronize();
    return result;
}

void time_warm(Benchmark& benchmark, const Correction& work, const Context& context, bool fused,
               const Pace& pace) {
    const Operation operation = flat_field(fused);
    const std::vector<DeviceImage> inputs = work.upload(context);
    work.verify(finished(context, operation, inputs), benchmark);
    benchmark.timing = measure([&] { finished(context, operation, inputs); }, pace);
    context.reset_statistics();
    finished(context, operation, inputs);
    add_counts(benchmark, context.statistics());
}

/// Each round is the first call of a new context.
void time_cold(Benchmark& benchmark, const Correction& work, const Settings& settings) {
    std::vector<double>& samples = benchmark.timing.samples;
    for (const Stopwatch all; settings.pace.done(samples.size(), all.seconds()) < 1;) {
        const Context context(settings.context);
        const std::vector<DeviceImage> inputs = work.upload(context);
        context.reset_statistics();
        const Stopwatch watch;
        const DeviceImage result = finished(context, flat_field(true), inputs);
        samples.push_back(watch.seconds());
        if (samples.size() == 1) {
            add_counts(benchmark, context.statistics());
            work.verify(result, benchmark);
        }
    }
}

} // namespace

void time_fusion(const Settings& settings, const std::string& shape_words) {
    const Shape shape = parse_shape(shape_words);
    Bench bench(settings);
    if (!bench.has_device()) {
        throw DeviceError(
            "the CPU path has no kernels to fuse; 'clbench devices' lists the devices");
    }
    const std::size_t width = apps::output_width();
    Facts heading = bench.describe();
    heading.emplace_back(
        "Work", text("(image - dark) / (flat - dark) * 1000, ", shape, " uint16 to float32"));
    std::cout << format_facts(heading, width) << std::endl;

    std::vector<Benchmark> rows;
    for (const char* mode : {"fused", "unfused", "compiling"}) {
        rows.push_back({.group = shape_words == standard_fusion_shape ? "flat-field"
                                                                      : text("flat-field-", shape),
                        .mode = mode});
    }
    Benchmark& fused = rows[0];
    {
        apps::ProgressBar bar("");
        bar.update(0, "CPU path");
        const Correction work(shape);
        bar.update(0.25, "fused");
        time_warm(fused, work, bench.context(), true, settings.pace);
        bar.update(0.5, "unfused");
        time_warm(rows[1], work, bench.context(), false, settings.pace);
        bench.context().trim();
        bar.update(0.75, "compiling");
        time_cold(rows[2], work, settings);
        fused.figures["bytes"] = work.bytes();
        fused.figures["floor_seconds"] = bench.ceilings().floor(work.bytes());
    }
    bool verified = true;
    for (const Benchmark& row : rows) {
        bench.record(row);
        verified = verified && row.verified;
    }
    if (verified) {
        const double rate = fused.figures["bytes"] / fused.timing.median();
        std::cout << format_statistics(rows, width) << '\n'
                  << format_facts(
                         {{"Speed-up",
                           text(format_number(rows[1].timing.median() / fused.timing.median()),
                                "x from fusing")},
                          {"Bandwidth",
                           text(format_rate(rate), " in and out, ",
                                format_number(100 * rate / bench.ceilings().bandwidth, 2),
                                "% of a copy's")},
                          {"Compiling",
                           "the first call of a new context; the driver's own cache may help it"},
                          {"Verified", "within 4 units in the last place of the CPU path"}},
                         width);
    }
    bench.finish();
}

} // namespace climg::bench
