#include "clbench/timing/bench.hpp"

#include "clbench/terminal/device_facts.hpp"
#include "common/compare.hpp"
#include "common/console.hpp"
#include "common/samples.hpp"

#include <algorithm>

namespace climg::bench {
namespace {

/// An operation gives one of these.
struct Answer {
    Image image = {};
    Table table = {};
};

/// One workload on its way through the modes.
class Session {
public:
    Session(const Settings& settings, const Context& context, const Workload& workload,
            const Image& input, bool in_float, const std::string& label)
        : settings_(settings), context_(context), workload_(workload), input_(input), label_(label),
          bar_(label), trial_{entry_, arguments_, {input}, in_float} {
        std::vector<ImageInfo> infos = apps::sample_infos(entry_, arguments_, input.info());
        const std::vector<const ops::InputImage*> roles = entry_.images(arguments_);
        others_.reserve(infos.size());
        for (std::size_t i = 1; i < infos.size(); ++i) {
            Image& other = others_.emplace_back(
                workload.pictures.empty()
                    ? sample_image(*roles[i], infos[i], context.allocator())
                    : make_picture(workload.pictures.at(i), input.shape(), context));
            infos[i] = other.info();
            if (in_float) {
                apps::round_to_float(other);
            }
            trial_.inputs.emplace_back(other);
        }
        for (const ImageInfo& info : infos) {
            outcome_.bytes += static_cast<double>(info.bytes());
        }
        if (!operation_.gives_table()) {
            outcome_.output = operation_.output(infos);
            outcome_.bytes += static_cast<double>(outcome_.output->bytes());
        }
    }

    void compute_expected(const Context& cpu_path) {
        begin("CPU path");
        expected_ = room();
        run_on_host(cpu_path, expected_, {});
    }

    void time_cpu_path(const Context& cpu_path) {
        Benchmark benchmark = blank(cpu_path_mode);
        benchmark.verified = true;
        Answer answer = room();
        benchmark.timing = sample(cpu_path_mode, [&] { run_on_host(cpu_path, answer, {}); });
        outcome_.benchmarks.push_back(benchmark);
    }

    void time_resident(const Ceilings& ceilings) {
        std::vector<DeviceImage> resident;
        resident.reserve(trial_.inputs.size());
        for (const ConstImageView& input : trial_.inputs) {
            resident.push_back(context_.upload(input));
        }
        std::optional<DeviceImage> result;
        Answer answer = room(context_.allocator());
        const auto call = [&] {
            result.reset();
            if (outcome_.output) {
                result = context_.run(operation_, resident, options_);
            } else {
                answer.table = measure_on(context_, resident, options_);
            }
            context_.synchronize();
        };
        const auto download = [&]() -> const Answer& {
            if (result) {
                result->download(answer.image);
            }
            return answer;
        };
        Benchmark& benchmark = verify_and_time(resident_mode, call, download);
        if (benchmark.verified) {
            const Pace brief{.seconds = settings_.pace.seconds / 10,
                             .rounds = settings_.pace.rounds};
            const auto upload = [&] {
                const DeviceImage copy = context_.upload(input_);
                context_.synchronize();
            };
            benchmark.figures["upload_seconds"] = measure(upload, brief).median();
            if (result) {
                benchmark.figures["download_seconds"] = measure(download, brief).median();
            }
            benchmark.figures["floor_seconds"] = ceilings.floor(outcome_.bytes);
            benchmark.figures["copy_bandwidth"] = ceilings.bandwidth;
        }
    }

    void time_host_to_host() {
        Answer answer;
        if (outcome_.output) {
            answer.image = Image(apps::poison(expected_.image), context_.allocator());
        }
        verify_and_time(
            host_mode, [&] { run_on_host(context_, answer, options_); },
            [&answer]() -> const Answer& { return answer; });
    }

    [[nodiscard]] const Outcome& outcome() const { return outcome_; }

private:
    [[nodiscard]] Answer room(const Allocator& allocator = {}) const {
        return {outcome_.output ? Image::uninitialized(*outcome_.output, allocator) : Image()};
    }

    [[nodiscard]] Table measure_on(const Context& context, const auto& images,
                                   const RunOptions& options) const {
        return context.measure(operation_, std::vector<AnyImage>(images.begin(), images.end()),
                               options);
    }

    void run_on_host(const Context& context, Answer& answer, const RunOptions& options) const {
        if (outcome_.output) {
            context.run(operation_, trial_.inputs, answer.image, options);
        } else {
            answer.table = measure_on(context, trial_.inputs, options);
        }
    }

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
                               const std::function<const Answer&()>& result) {
        begin("compiling and verifying");
        context_.reset_statistics();
        const Stopwatch watch;
        call();
        const double seconds = watch.seconds();
        if (outcome_.first_call_seconds == 0) {
            outcome_.first_call_seconds = seconds;
            outcome_.first_call = context_.statistics();
        }
        const apps::Verdict verdict = outcome_.output
                                          ? apps::verify(trial_, result().image, expected_.image)
                                          : apps::verify(trial_, result().table, expected_.table);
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
    std::string label_;
    apps::ProgressBar bar_;
    const ops::Entry& entry_ = ops::find_entry(workload_.operation);
    ops::Arguments arguments_ = entry_.complete(workload_.arguments());
    Operation operation_ = entry_.build(arguments_);
    std::vector<Image> others_;
    apps::Trial trial_;
    RunOptions options_{.variant = settings_.variant};
    Answer expected_;
    Outcome outcome_;
};

} // namespace

const Benchmark* Outcome::find(std::string_view mode) const {
    const auto found =
        std::find_if(benchmarks.begin(), benchmarks.end(),
                     [mode](const Benchmark& benchmark) { return benchmark.mode == mode; });
    return found != benchmarks.end() ? &*found : nullptr;
}

std::optional<double> Outcome::speed_up(std::string_view mode) const {
    const Benchmark* own = find(mode);
    const Benchmark* cpu_path = find(cpu_path_mode);
    if (own == nullptr || cpu_path == nullptr) {
        return std::nullopt;
    }
    return cpu_path->timing.median() / own->timing.median();
}

void add_counts(Benchmark& benchmark, const Statistics& call) {
    for (const auto& [name, count] :
         {std::pair{"bytes_copied", call.bytes_uploaded + call.bytes_downloaded},
          {"bytes_staged", call.bytes_staged},
          {"bytes_wrapped", call.bytes_wrapped},
          {"bytes_planned", call.bytes_planned},
          {"bytes_least", call.bytes_least},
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
        facts.emplace_back("Limits", text("its memory moves ", format_rate(ceilings_.bandwidth),
                                          ", and starting a kernel takes ",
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
