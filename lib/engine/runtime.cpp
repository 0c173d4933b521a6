#include "engine/runtime.hpp"

#include "core/memory.hpp"
#include "device/process.hpp"
#include "engine/stages.hpp"

namespace climg::engine {

namespace {

void report_progress(const RunOptions& options, double done) {
    if (!options.progress(done)) {
        throw Cancelled("the run was cancelled");
    }
}

/// The bytes of a plan's inputs and of its result, as the device holds them.
std::uint64_t least_bytes(const Planner& planned) {
    std::uint64_t bytes = 0;
    for (const Node& node : planned.nodes()) {
        if (node.id < planned.input_count() ||
            (&node == &planned.nodes().back() && !planned.table())) {
            bytes += static_cast<std::uint64_t>(node.info.shape.pixels()) *
                     size_of(planned.stored(node.info.type));
        }
    }
    return bytes;
}

} // namespace

void Resident::check() const {
    if (batch && batch->failed) {
        throw DeviceError("the device failed while it was making this image");
    }
}

void Resident::check_for(const Runtime& user) const {
    if (runtime.get() != &user) {
        throw InvalidArgument("the resident image belongs to another context");
    }
    check();
}

Runtime::Runtime(const std::shared_ptr<device::Device>& device,
                 std::shared_ptr<device::Counters> counters, ContextOptions options)
    : options_(std::move(options)), counters_(std::move(counters)),
      backend_(device ? device_backend(device) : host_backend(counters_)),
      tunings_(device ? device::tunings_of(*device) : std::vector<device::Tuning>()),
      doubles_(backend_->info().has_double && options_.precision != Precision::float32) {
    if (device) {
        device::set_budget(*device, options_.memory);
        stand_in_ = tunings_.front();
        stand_in_.specialised = false;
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
                  std::span<const Input> inputs, const MakeOutput& make_output,
                  const RunOptions& options) {
    if (operation.gives_table()) {
        throw InvalidArgument("the operation gives a table; call measure instead of run");
    }
    run_variants(operation, infos, inputs, make_output, options);
}

Table Runtime::measure(const Operation& operation, std::span<const ImageInfo> infos,
                       std::span<const Input> inputs, const RunOptions& options) {
    if (!operation.gives_table()) {
        throw InvalidArgument("the operation gives an image; call run instead of measure");
    }
    const auto nowhere = [](const ImageInfo&) { return Output(); };
    return run_variants(operation, infos, inputs, nowhere, options)->table()();
}

std::shared_ptr<const Planner> Runtime::run_variants(const Operation& operation,
                                                     std::span<const ImageInfo> infos,
                                                     std::span<const Input> inputs,
                                                     const MakeOutput& make_output,
                                                     const RunOptions& options) {
    const Running running(turns_);
    const Site site{*backend_, *counters_, [this](const std::string& words) { notice(words); },
                    [this](const std::string& words) { remark(words); }};
    Job job{.waits = operation.gives_table()};
    double furthest = 0;
    if (options.progress) {
        // Progress never goes back, even when the work does.
        job.progress = Progress([&](double done) {
            furthest = std::max(furthest, done);
            report_progress(options, furthest);
        });
    }
    Allowance memory = allowance(options);
    Room room(memory.budget);
    const std::vector<const device::Tuning*> tunings = candidates(options.variant);
    auto tuning = tunings.begin();
    for (bool first = true;; first = false) {
        const RecentPlans::Request request{operation, infos, *tuning};
        std::shared_ptr<const Planner> chosen = first ? recent_.find(request) : nullptr;
        std::vector<device::Program> missing;
        if (!chosen) {
            chosen = make_plan(request, room);
            missing = not_worth_waiting_for(*chosen, options);
            if (!missing.empty()) {
                chosen = make_plan({operation, infos, &stand_in_}, room);
            } else if (first && *tuning != nullptr) {
                recent_.add(request, chosen);
            }
        }
        const Planner& planned = *chosen;
        if (planned.wants_double() && !doubles_) {
            fall_back_to_float();
        }
        if (first) {
            job.output = make_output(planned.nodes().back().info);
            job.inputs.assign(inputs.begin(), inputs.end()); // Which that may have replaced.
            memory = allowance(options);                     // And made smaller.
            for (const std::string& words : planned.notices()) {
                notice(words);
            }
        }
        const std::optional<Room> smaller = planned.target().room.smaller();
        try {
            run_plan(site, planned, job, memory);
            counters_->add(&Statistics::bytes_least, least_bytes(planned));
            // Only now, since a driver may compile one program at a time.
            for (const device::Program& program : missing) {
                device::compile_in_background(device(), program);
            }
            return chosen;
        } catch (const NoTileFits&) {
            if (!smaller) {
                throw;
            }
            room = *smaller;
        } catch (const DriverFault& fault) {
            if (fault.lacks_memory && smaller) {
                room = *smaller;
            } else if (*tuning == tunings.back()) {
                std::rethrow_exception(fault.cause);
            } else {
                notice(text("the ", (*tuning)->name,
                            " kernels failed, so plainer ones are used: ", fault.what()));
                ++tuning;
            }
            counters_->add(&Statistics::retries);
        }
    }
}

std::shared_ptr<const Planner> Runtime::make_plan(const RecentPlans::Request& request,
                                                  const Room& room) const {
    auto planned = std::make_shared<Planner>(
        plan(request.operation, {request.tuning, doubles_, room}, request.inputs));
    planned->absorb_endings();
    return planned;
}

std::vector<device::Program> Runtime::not_worth_waiting_for(const Planner& planned,
                                                            const RunOptions& options) const {
    // With more pixels than this, the general kernels would lose more time than compiling takes.
    constexpr Index many_pixels = Index{1} << 28;
    std::vector<device::Program> missing;
    if (!options_.compile_in_background || !options.variant.empty()) {
        return missing;
    }
    for (const Step& step : planned.steps()) {
        for (const device::Program& program : step.programs) {
            if (step.tailored && !device::is_compiled(device(), program)) {
                if (step.output.shape.pixels() > many_pixels ||
                    !device::quirks_of(backend_->info()).thread_safe) {
                    return {};
                }
                missing.push_back(program);
            }
        }
    }
    return missing;
}

Allowance Runtime::allowance(const RunOptions& options) const {
    const std::size_t bytes = budget(options);
    // A budget that nobody chose is a share of the device's memory, and says nothing of the host's.
    const bool spares_host =
        options.memory == 0 && options_.memory == 0 && !backend_->info().shares_memory;
    return {
        .budget = bytes, .to_keep = bytes / 2, .beyond = spares_host ? physical_memory() / 4 : 0};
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

void Runtime::remark(const std::string& words) const {
    if (options_.log) {
        options_.log(words);
    }
}

void Runtime::notice(const std::string& words) {
    auto lock = hold_off_fork();
    if (options_.log && noticed_.insert(words).second) {
        lock.unlock();
        options_.log(words);
    }
}

} // namespace climg::engine
