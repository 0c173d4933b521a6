#include "clbench/results/recorder.hpp"

#include "clbench/results/result_file.hpp"

namespace climg::bench {

Recorder::Recorder(const DeviceInfo& device, const std::string& json)
    : results_(begin_results(device)) {
    if (!json.empty()) {
        file_.emplace(json, "{", "a result file");
    }
}

void Recorder::finish() {
    if (file_) {
        file_->write(to_json(results_));
    }
    std::vector<std::string> wrong;
    for (const Benchmark& benchmark : results_.benchmarks) {
        if (!benchmark.verified) {
            wrong.push_back(benchmark.name());
        }
    }
    if (!wrong.empty()) {
        throw Error(text("the device gave a wrong result for ", wrong.front(),
                         wrong.size() > 1 ? text(" and ", wrong.size() - 1, " more") : "",
                         "; please report it with the output of 'clbench selftest'"));
    }
}

} // namespace climg::bench
