#include "clbench/timing/bench.hpp"

#include "clbench/terminal/device_facts.hpp"
#include "common/compare.hpp"
#include "common/console.hpp"
#include "common/samples.hpp"

#include <algorithm>

namespace climg::bench {
namespace {

/// One workload on its way through the modes.
class Session {
public:
    Session(const Settings& settings, const Context& context, const Workload& workload,
            const Image& input, bool in_float, const std::string& label)
        : settings_(settings), context_(context), workload_(workload), input_(input),
          in_float_(in_float), label_(label), bar_(label) {
        outcome_.output = operation_.output(input.info());
        outcome_.bytes = static_cast<double>(input.info().bytes() + outcome_.output.bytes());
    }

    void compute_expected(const Context& cpu_path) {
        begin("CPU path");
        expected_ = Image::uninitialized(outcome_.output);
        cpu_path.run(operation_, input_, expected_);
    }

    void time_cpu_path(const Context& cpu_path) {
        Benchmark benchmark = blank(cpu_path_mode);
        benchmark.verified = true;
        Image output = Image::uninitialized(outcome_.output);
        benchmark.timing = sample(cpu_path_mode, [&] { cpu_path.run(operation_, input_, output); });
        outcome_.benchmarks.push_back(benchmark);
    }

    void time_resident(const Ceilings& ceilings) {
        const DeviceImage resident = context_.upload(input_);
        std::optional<DeviceImage> result;
        const auto call = [&] {
            result.reset();
            result = context_.run(operation_, resident, options_);
            context_.synchronize();
        };
        Image output = Image::uninitialized(outcome_.output, context_.allocator());
        Benchmark& benchmark = verify_and_time(resident_mode, call, [&]() -> const Image& {
            result.value().download(output);
            return output;
        });
        if (benchmark.verified) {
            const Pace brief{.seconds = settings_.pace.seconds / 10,
                             .rounds = settings_.pace.rounds};
            const auto upload = [&] {
                const DeviceImage copy = context_.upload(input_);
                context_.synchronize();
            };
            const auto download = [&] { result.value().download(output); };
            benchmark.figures["upload_seconds"] = measure(upload, brief).median();
            benchmark.figures["download_seconds"] = measure(download, brief).median();
            benchmark.figures["floor_seconds"] = ceilings.floor(outcome_.bytes);
            benchmark.figures["copy_bandwidth"] = ceilings.bandwidth;
        }
    }

    void time_host_to_host() {
        Image output(apps::poison(expected_), context_.allocator());
        verify_and_time(
            host_mode, [&] { context_.run(operation_, input_, output, options_); },
            [&output]() -> const Image& { return output; });
    }

    [[nodiscard]] const Outcome& outcome() const { return outcome_; }

private:
    void begin(const char* stage) { bar_.update(0, text(label_, ": ", stage)); }

    Timing sample(const char* mode, const std::function<void()>& call) {
        begin(mode);
        return measure(call, settings_.pace, [this](double done) { bar_.update(done); });
    }

    [[nodiscard]] Benchmark blank(const char* mode) const {
        Benchmark benchmark{.group = workload_.name,
                            .mode = mode,
                            .parameters = {{"command", workload_.command()},
                                           {"shape", text(input_.shape())},
                                           {"type", text(input_.type())}},
                            .figures = {{"bytes", outcome_.bytes}}};
        if (!workload_.series.empty()) {
            benchmark.parameters["series"] = workload_.series;
            benchmark.figures[workload_.swept] = workload_.position;
        }
        if (!settings_.variant.empty()) {
            benchmark.parameters["variant"] = settings_.variant;
        }
        return benchmark;
    }

    Benchmark& verify_and_time(const char* mode, const std::function<void()>& call,
                               const std::function<const Image&()>& result) {
        begin("compiling and verifying");
        context_.reset_statistics();
        const Stopwatch watch;
        call();
        const double seconds = watch.seconds();
        if (outcome_.first_call_seconds == 0) {
            outcome_.first_call_seconds = seconds;
            outcome_.first_call = context_.statistics();
        }
        const apps::Verdict verdict =
            apps::verify({entry_, arguments_, input_, in_float_}, result(), expected_);
        outcome_.verified = verdict.passed;
        outcome_.accuracy = verdict.message;

        Benchmark benchmark = blank(mode);
        benchmark.verified = verdict.passed;
        benchmark.max_error = verdict.max_error;
        benchmark.timing = verdict.passed ? sample(mode, call) : Timing{.samples = {seconds}};
        if (verdict.passed) {
            context_.reset_statistics();
            call();
            add_counts(benchmark, context_.statistics());
            benchmark.figures["first_call_seconds"] = seconds;
        }
        return outcome_.benchmarks.emplace_back(benchmark);
    }

    const Settings& settings_;
    const Context& context_;
    const Workload& workload_;
    const Image& input_;
    bool in_float_;
    std::string label_;
    apps::ProgressBar bar_;
    const ops::Entry& entry_ = ops::find_entry(workload_.operation);
    ops::Arguments arguments_ = workload_.arguments();
    Operation operation_ = entry_.make(arguments_);
    RunOptions options_{.variant = settings_.variant};
    Image expected_;
    Outcome outcome_;
};

} // namespace

const Benchmark* Outcome::find(std::string_view mode) const {
    const auto found =
        std::find_if(benchmarks.begin(), benchmarks.end(),
                     [mode](const Benchmark& benchmark) { return benchmark.mode == mode; });
    return found != benchmarks.end() ? &*found : nullptr;
}

void add_counts(Benchmark& benchmark, const Statistics& call) {
    for (const auto& [name, count] :
         {std::pair{"bytes_copied", call.bytes_uploaded + call.bytes_downloaded},
          {"bytes_staged", call.bytes_staged},
          {"bytes_wrapped", call.bytes_wrapped},
          {"allocations", call.allocations},
          {"compiles", call.compiles},
          {"launches", call.launches},
          {"tiles", call.tiles}}) {
        benchmark.figures[name] = static_cast<double>(count);
    }
}

Bench::Bench(const Settings& settings)
    : settings_(settings), context_(settings.context),
      cpu_path_(has_device() ? Context("reference") : context_),
      recorder_(context_.device(), settings.json) {
    if (has_device()) {
        apps::ProgressBar bar("");
        bar.update(0, "measuring the device");
        ceilings_ = measure_ceilings(context_, settings.context.memory);
    }
}

Facts Bench::describe() const {
    Facts facts{{"Device", device_title(context_.device())}};
    if (has_device()) {
        facts.emplace_back("Limits", text("copies at ", format_rate(ceilings_.bandwidth),
                                          " read plus written; a launch takes ",
                                          apps::format_duration(ceilings_.launch_seconds)));
    }
    return facts;
}

Outcome Bench::run(const Workload& workload, Image& input, const std::string& label) {
    const bool in_float =
        settings_.context.precision == Precision::float32 || !context_.device().has_double;
    if (in_float) {
        apps::round_to_float(input);
    }
    const auto wanted = [&modes = settings_.modes](const char* mode) {
        return modes.empty() || std::find(modes.begin(), modes.end(), mode) != modes.end();
    };
    Session session(settings_, context_, workload, input, in_float, label);
    const Outcome& outcome = session.outcome();
    if (has_device()) {
        session.compute_expected(cpu_path_);
    }
    if (has_device() && wanted(resident_mode)) {
        try {
            session.time_resident(ceilings_);
        } catch (const OutOfMemory& error) {
            apps::print_notice(text(workload.name, " is not timed resident: ", error.what()));
        }
    }
    if (has_device() && wanted(host_mode) && outcome.verified) {
        session.time_host_to_host();
    }
    if (!has_device() || (wanted(cpu_path_mode) && outcome.verified)) {
        session.time_cpu_path(cpu_path_);
    }
    for (const Benchmark& benchmark : outcome.benchmarks) {
        recorder_.add(benchmark);
    }
    return outcome;
}

} // namespace climg::bench
