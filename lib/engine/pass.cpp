#include "engine/pass.hpp"

#include "engine/executor.hpp"
#include "engine/loans.hpp"

namespace climg::engine {
namespace {

template <class Kind> bool any_input_is(const Job& job) {
    return std::any_of(job.inputs.begin(), job.inputs.end(),
                       [](const Input& input) { return std::holds_alternative<Kind>(input); });
}

bool only_enqueues(const Job& job) {
    return std::holds_alternative<Placed>(job.output) && !job.waits;
}

class Pass {
public:
    Pass(Backend& backend, device::Counters& counters, const Planner& plan, const Job& job,
         std::size_t budget)
        : backend_(backend), counters_(counters), plan_(plan), job_(job),
          constraints_(constraints_for(backend, plan, job, budget)) {}

    void run() {
        constexpr int most_attempts = 10;
        std::optional<DriverFault> fault;
        for (int number = 1;; ++number) {
            try {
                // A driver may copy what it borrows, so after a second fault nothing is lent.
                attempt(number <= 2);
                return;
            } catch (const NoTileFits&) {
                if (fault) {
                    throw DriverFault(*fault);
                }
                throw;
            } catch (const OutOfMemory& error) {
                fault = DriverFault(error);
            } catch (const DeviceError& error) {
                throw DriverFault(error);
            }
            counters_.add(&Statistics::retries);
            backend_.trim();
            if (number == most_attempts) {
                throw DriverFault(*fault);
            }
            if (number > 1 && bytes_tried_ > 0) {
                constraints_.budget = constraints_.reserved + bytes_tried_ / 2;
            }
        }
    }

private:
    void attempt(bool lends) {
        bytes_tried_ = 0;
        Loans loans(backend_);
        const auto lend = [&]<class View>(auto& port, const View* view, bool writable) {
            if (view != nullptr && lends) {
                if (auto placed = loans.borrow(*view, plan_.stored(view->type()), writable)) {
                    port = std::move(*placed);
                }
            }
            return std::holds_alternative<Placed>(port);
        };
        std::vector<Input> inputs = job_.inputs;
        for (std::size_t id = 0; id < inputs.size(); ++id) {
            constraints_.in_place[id] =
                lend(inputs[id], std::get_if<ConstImageView>(&job_.inputs[id]), false);
        }
        Output output = job_.output;
        constraints_.in_place.back() = lend(output, std::get_if<ImageView>(&job_.output), true);

        const Tiling tiling = choose_tiling(plan_, constraints_);
        bytes_tried_ = tiling.bytes;
        Execution execution{plan_, tiling, inputs, output, constraints_.budget};
        // Reporting as it goes would make resident work wait.
        if (job_.progress && !only_enqueues(job_)) {
            execution.report = std::cref(job_.progress);
        }
        if (job_.choose) {
            execution.chosen = job_.choose(tiling.tiles);
        }
        if (const auto& finding = plan_.steps().back().finding) {
            finding->clear();
        }

        job_.progress(0);
        const std::uint64_t failures = backend_.failures();
        counters_.add(&Statistics::bytes_planned, execute(backend_, execution));
        loans.end();
        if (job_.waits) {
            backend_.finish();
        }
        job_.progress(1);
        // A source, sink or progress callback that uses this context waits for our kernels too.
        if (backend_.failures() != failures) {
            throw DeviceError("the device failed while the run's own callback was using it");
        }
        counters_.add(&Statistics::tiles, static_cast<std::uint64_t>(execution.tile_count()));
    }

    Backend& backend_;
    device::Counters& counters_;
    const Planner& plan_;
    const Job& job_;
    Constraints constraints_;
    std::size_t bytes_tried_ = 0;
};

} // namespace

Constraints constraints_for(const Backend& backend, const Planner& plan, const Job& job,
                            std::size_t budget) {
    const ImageInfo& result = plan.nodes().back().info;
    const bool resident = std::holds_alternative<Placed>(job.output);
    Sink* const* sink = std::get_if<Sink*>(&job.output);
    const bool streams = sink != nullptr || any_input_is<Source*>(job);
    const bool copies =
        !backend.info().shares_memory && (!resident || any_input_is<ConstImageView>(job));
    const bool only_tiles_can_report =
        plan.tuning() == nullptr && job.progress && !only_enqueues(job);
    Constraints constraints{
        .in_place = std::vector<bool>(plan.nodes().size()),
        .budget = budget,
        .reserved = working_memory(job.output, result, plan.stored(result.type)),
        .largest_buffer = backend.info().largest_buffer,
        .pipelined = streams || copies || only_tiles_can_report,
        .row_cost = streams ? row_cost_in_files : row_cost_in_memory,
        .sink_block = sink != nullptr ? checked_block((*sink)->block(), result.shape) : Shape{}};
    constraints.in_place.back() = resident;
    for (std::size_t id = 0; id < job.inputs.size(); ++id) {
        const ImageInfo& info = plan.nodes()[id].info;
        constraints.in_place[id] = std::holds_alternative<Placed>(job.inputs[id]);
        constraints.reserved += working_memory(job.inputs[id], info, plan.stored(info.type));
        if (const std::optional<Blocks> blocks = blocks_of(job.inputs[id], id)) {
            constraints.source_blocks.push_back(*blocks);
        }
    }
    return constraints;
}

void run_pass(Backend& backend, device::Counters& counters, const Planner& plan, const Job& job,
              std::size_t budget) {
    Pass(backend, counters, plan, job, budget).run();
}

} // namespace climg::engine
