#pragma once

#include "clbench/results/recorder.hpp"
#include "clbench/terminal/format.hpp"
#include "clbench/timing/ceilings.hpp"
#include "clbench/timing/settings.hpp"
#include "clbench/workloads/workloads.hpp"

namespace climg::bench {

/// What came of one workload.
struct Outcome {
    bool verified = true;                 ///< False once a result was wrong.
    std::string accuracy = {};            ///< The largest error and what is allowed, in words.
    std::optional<ImageInfo> output = {}; ///< Empty for a table.
    double bytes = 0;                     ///< Of the inputs and the output.
    double first_call_seconds = 0;
    Statistics first_call = {};
    std::vector<Benchmark> benchmarks = {}; ///< A wrong result is not timed.

    /// Null if that mode was not timed.
    [[nodiscard]] const Benchmark* find(std::string_view mode) const;

    /// The CPU path's time over that of a mode. Empty unless both were timed.
    [[nodiscard]] std::optional<double> speed_up(std::string_view mode) const;
};

/// Notes what one warm call cost, other than time.
void add_counts(Benchmark& benchmark, const Statistics& call);

/// Verifies and times operations on one device.
class Bench {
public:
    explicit Bench(const Settings& settings);

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] const Ceilings& ceilings() const { return ceilings_; }
    [[nodiscard]] bool has_device() const {
        return context_.device().kind != DeviceKind::reference;
    }

    /// The device and its ceilings.
    [[nodiscard]] Facts describe() const;

    /// `label` names the progress bar. Where doubles fall back to floats, so do those of the input.
    /// Any further images that the operation takes are made up.
    Outcome run(const Workload& workload, Image& input, const std::string& label);

    /// Adds a benchmark that was not timed by run().
    void record(const Benchmark& benchmark) { recorder_.add(benchmark); }

    /// See Recorder::finish().
    void finish() { recorder_.finish(); }

private:
    Settings settings_;
    Context context_;
    Context cpu_path_;
    Recorder recorder_;
    Ceilings ceilings_;
};

} // namespace climg::bench
