#include "engine/runtime.hpp"

#include "device/process.hpp"
#include "engine/executor.hpp"
#include "engine/loans.hpp"
#include "engine/stages.hpp"

namespace climg::engine {

namespace {

void report_progress(const RunOptions& options, double done) {
    if (!options.progress(done)) {
        throw Cancelled("the run was cancelled");
    }
}

} // namespace

struct Runtime::Job {
    std::span<const Input> inputs;
    Output output;
    std::size_t budget;
    /// Takes the fraction done, and may throw Cancelled. Empty if nobody is watching.
    std::function<void(double)> progress;

    void report(double done) const {
        if (progress) {
            progress(done);
        }
    }

    /// The progress of a stage that does the work between these fractions.
    [[nodiscard]] std::function<void(double)> between(double from, double to) const {
        if (!progress) {
            return {};
        }
        return [=, this](double done) { progress(to - (1 - done) * (to - from)); };
    }
};

void Resident::check() const {
    if (batch && batch->failed) {
        throw DeviceError("the device failed while it was making this image");
    }
}

Runtime::Runtime(const std::shared_ptr<device::Device>& device,
                 std::shared_ptr<device::Counters> counters, ContextOptions options)
    : options_(std::move(options)), counters_(std::move(counters)),
      backend_(device ? device_backend(device) : host_backend(counters_)),
      tunings_(device ? device::tunings_for(backend_->info()) : std::vector<device::Tuning>()),
      doubles_(backend_->info().has_double && options_.precision != Precision::float32) {
    if (device) {
        device::set_budget(*device, options_.memory);
    }
}

Turns::Turn Runtime::take_turn(const RunOptions& options) {
    if (backend_->device() != nullptr) {
        device::enter_driver();
    }
    return options.progress ? turns_.take([&] { report_progress(options, 0); }) : turns_.take();
}

Turns::Turn Runtime::catch_up(const RunOptions& options) {
    Turns::Turn turn = take_turn(options);
    while (options.progress && backend_->wait_a_moment()) {
        report_progress(options, 0);
    }
    return turn;
}

void Runtime::run(const Operation& operation, std::span<const ImageInfo> infos,
                  std::span<const Input> inputs,
                  const std::function<Output(const ImageInfo&)>& make_output,
                  const RunOptions& options) {
    const Running running(turns_);
    Job job{.inputs = inputs, .output = {}, .budget = 0, .progress = {}};
    double furthest = 0;
    if (options.progress) {
        // Progress never goes back, even when the work does.
        job.progress = [&](double done) {
            furthest = std::max(furthest, done);
            report_progress(options, furthest);
        };
    }
    const std::vector<const device::Tuning*> tunings = candidates(options.variant);
    for (const device::Tuning* tuning : tunings) {
        const Planner planned = plan(operation, {.tuning = tuning, .doubles = doubles_}, infos);
        if (planned.wants_double() && !doubles_) {
            fall_back_to_float();
        }
        if (tuning == tunings.front()) {
            job.output = make_output(planned.nodes().back().info);
            job.budget = budget(options);
            for (const std::string& words : planned.notices()) {
                notice(words);
            }
        }
        const std::exception_ptr fault = run_in_stages(planned, job);
        if (!fault) {
            return;
        }
        try {
            std::rethrow_exception(fault);
        } catch (const Error& error) {
            if (tuning == tunings.back()) {
                throw;
            }
            notice(text("the ", tuning->name,
                        " kernels failed, so plainer ones are used: ", error.what()));
            counters_->add(&Statistics::retries);
        }
    }
}

std::exception_ptr Runtime::run_in_stages(const Planner& plan, const Job& job) {
    try {
        return run_stage(plan, job);
    } catch (const NoTileFits&) {
        const std::optional<Stages> stages = cut_in_two(plan, job.budget / 4);
        if (!stages) {
            throw;
        }
        Image kept = Image::uninitialized(stages->first.nodes().back().info);
        const std::size_t rest = job.budget - kept.bytes().size();
        std::vector<Input> inputs(job.inputs.begin(), job.inputs.end());
        inputs.emplace_back(ConstImageView(kept.view()));
        const double share = stages->first_share;
        try {
            const std::exception_ptr fault =
                run_stage(stages->first, {job.inputs, kept.view(), rest, job.between(0, share)});
            return fault ? fault
                         : run_in_stages(stages->second,
                                         {inputs, job.output, rest, job.between(share, 1)});
        } catch (const NoTileFits&) { // NOLINT(bugprone-empty-catch)
            // Only the first error names a budget that is sure to be enough for the whole plan.
        }
        throw;
    }
}

Constraints Runtime::constraints_for(const Planner& plan, const Job& job) const {
    const ImageInfo& result = plan.nodes().back().info;
    const bool resident = std::holds_alternative<Placed>(job.output);
    const bool streams = std::holds_alternative<Sink*>(job.output);
    const bool only_tiles_can_report = plan.tuning() == nullptr && job.progress;
    Constraints constraints{
        .in_place = std::vector<bool>(plan.nodes().size()),
        .budget = job.budget,
        .reserved = working_memory(job.output, result, plan.stored(result.type)),
        .largest_buffer = backend_->info().largest_buffer,
        .pipelined =
            !resident && (streams || only_tiles_can_report || !backend_->info().shares_memory),
        // In a file, a part of a row is a system call.
        .row_cost = streams ? 1024.0 : 32.0};
    for (std::size_t id = 0; id < job.inputs.size(); ++id) {
        const ImageInfo& info = plan.nodes()[id].info;
        constraints.reserved += working_memory(job.inputs[id], info, plan.stored(info.type));
    }
    return constraints;
}

std::exception_ptr Runtime::run_stage(const Planner& plan, const Job& job) {
    Constraints constraints = constraints_for(plan, job);
    // Reporting as it goes would make resident work wait.
    const auto report = std::holds_alternative<Placed>(job.output) ? nullptr : job.progress;
    constexpr int most_attempts = 10;
    std::exception_ptr fault;
    for (int attempt = 1; attempt <= most_attempts; ++attempt) {
        // A driver may copy what it borrows, so after a second fault nothing is lent.
        Loans loans(*backend_);
        const auto lend = [&]<class View>(auto& port, const View* view, bool writable) {
            if (view != nullptr && attempt <= 2) {
                if (auto placed = loans.borrow(*view, plan.stored(view->type()), writable)) {
                    port = std::move(*placed);
                }
            }
            return std::holds_alternative<Placed>(port);
        };
        std::optional<Tiling> tiling;
        try {
            std::vector<Input> inputs(job.inputs.begin(), job.inputs.end());
            for (std::size_t id = 0; id < inputs.size(); ++id) {
                constraints.in_place[id] =
                    lend(inputs[id], std::get_if<ConstImageView>(&job.inputs[id]), false);
            }
            Output output = job.output;
            constraints.in_place.back() = lend(output, std::get_if<ImageView>(&job.output), true);
            tiling = choose_tiling(plan, constraints);
            job.report(0);
            const std::uint64_t failures = backend_->failures();
            execute(*backend_, {plan, *tiling, inputs, output, constraints.budget, report});
            loans.end();
            job.report(1);
            // A source, sink or progress callback that uses this context waits for our kernels too.
            if (backend_->failures() != failures) {
                throw DeviceError("the device failed while the run's own callback was using it");
            }
            counters_->add(&Statistics::tiles, static_cast<std::uint64_t>(tiling->tiles.count()));
            return nullptr;
        } catch (const NoTileFits&) {
            if (!fault) {
                throw;
            }
            break;
        } catch (const OutOfMemory&) {
            fault = std::current_exception();
        } catch (const DeviceError&) {
            return std::current_exception();
        }
        counters_->add(&Statistics::retries);
        backend_->trim();
        if (attempt > 1 && tiling && tiling->bytes > 0) {
            constraints.budget = constraints.reserved + tiling->bytes / 2;
        }
    }
    return fault;
}

std::vector<const device::Tuning*> Runtime::candidates(const std::string& variant) const {
    std::vector<const device::Tuning*> found;
    for (const device::Tuning& tuning : tunings_) {
        if (variant.empty() || variant == tuning.name) {
            found.push_back(&tuning);
        }
    }
    if (tunings_.empty() && (variant.empty() || variant == variants().front())) {
        found.push_back(nullptr);
    }
    if (found.empty()) {
        throw InvalidArgument(text("there is no variant ", quote(variant),
                                   " on this device; expected ", join(variants(), ", ")));
    }
    return found;
}

device::Device& Runtime::device() const {
    if (backend_->device() == nullptr) {
        throw InvalidArgument("the context uses the CPU path, which has no OpenCL objects");
    }
    return *backend_->device();
}

std::vector<std::string> Runtime::variants() const {
    std::vector<std::string> names;
    for (const device::Tuning& tuning : tunings_) {
        names.emplace_back(tuning.name);
    }
    return names.empty() ? std::vector<std::string>{"reference"} : names;
}

void Runtime::fall_back_to_float() {
    const std::string& name = backend_->info().name;
    if (options_.precision == Precision::float64) {
        throw DeviceError(text("double precision was asked for, but ", name, " has only float"));
    }
    notice(
        options_.precision == Precision::float32
            ? "work that calls for double precision is done in float, as asked"
            : text(name, " has no double precision, so work that calls for it is done in float"));
}

PixelType Runtime::stored(PixelType type) {
    const PixelType kept = Target{.doubles = doubles_}.stored(type);
    if (kept != type) {
        fall_back_to_float();
    }
    return kept;
}

std::size_t Runtime::resident_bytes(const ImageInfo& info) {
    const std::size_t bytes = ImageInfo{.shape = info.shape, .type = stored(info.type)}.bytes();
    if (bytes > backend_->info().largest_buffer) {
        throw OutOfMemory(text("a resident image of ", format_bytes(bytes),
                               " is beyond the device's largest buffer of ",
                               format_bytes(backend_->info().largest_buffer),
                               "; call run on host images, which works in tiles"));
    }
    return bytes;
}

Placed Runtime::allocate(const ImageInfo& info) {
    const std::size_t bytes = resident_bytes(info);
    Placed placed;
    // It is the caller's image, so it leaves the whole budget for idle buffers.
    with_room([&] { placed.buffer = backend_->allocate({&bytes, 1}, budget() + bytes).front(); });
    return placed;
}

void Runtime::with_room(const std::function<void()>& action) {
    try {
        action();
    } catch (const OutOfMemory&) {
        counters_->add(&Statistics::retries);
        backend_->trim();
        action();
    }
}

std::size_t Runtime::budget(const RunOptions& options) const {
    const std::size_t asked = options.memory > 0 ? options.memory : options_.memory;
    return asked > 0 ? std::min(asked, backend_->info().memory) : backend_->available_memory();
}

void Runtime::notice(const std::string& words) {
    auto lock = hold_off_fork();
    if (options_.log && noticed_.insert(words).second) {
        lock.unlock();
        options_.log(words);
    }
}

} // namespace climg::engine
