#include "clbench/report/findings.hpp"

#include "clbench/terminal/format.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <functional>

namespace climg::bench {
namespace {

/// Adds the lead over the fastest of the rivals, if there is any.
void add_lead(std::vector<Lead>& leads, const Results& run, const Benchmark& own,
              const std::function<bool(const Benchmark&)>& is_rival) {
    const Benchmark* fastest = nullptr;
    for (const Benchmark& other : run.benchmarks) {
        if (other.group == own.group && is_rival(other) &&
            (fastest == nullptr || other.timing.median() < fastest->timing.median())) {
            fastest = &other;
        }
    }
    if (fastest != nullptr) {
        std::erase_if(leads, [&](const Lead& old) { return old.work == own.group; });
        leads.push_back({own.group, fastest->timing.median() / own.timing.median(),
                         fastest->library == own_library ? "the CPU path" : fastest->library,
                         fastest->verified});
    }
}

std::string range_of(std::vector<Lead> leads, const std::string& mode, const char* rival) {
    std::sort(leads.begin(), leads.end(),
              [](const Lead& a, const Lead& b) { return a.ratio < b.ratio; });
    const auto at = [&leads](std::size_t place) { return format_number(leads[place].ratio, 2); };
    const auto behind =
        std::count_if(leads.begin(), leads.end(), [](const Lead& lead) { return lead.ratio < 1; });
    return text(title_of(mode), ", libclimg is ", at((leads.size() - 1) / 2), " times as fast as ",
                rival, '.',
                leads.size() > 1
                    ? text(" That is the median of ", leads.size(), " workloads, which range from ",
                           at(0), " to ", at(leads.size() - 1), '.')
                    : "",
                behind > 0 ? text(" It is slower on ", behind, '.') : "");
}

} // namespace

const char* title_of(const std::string& mode) {
    return mode == resident_mode ? "With images already on the device" : "With transfers included";
}

void Findings::add(const Results& run) {
    runs.push_back(&run);
    for (const Benchmark& own : run.benchmarks) {
        if (own.library != own_library) {
            continue;
        }
        // The peer benchmark times the same work, but has none of the figures that are charted.
        if (own.figures.contains("bytes")) {
            std::erase_if(newest, [&](const Benchmark& old) { return old.name() == own.name(); });
            newest.push_back(own);
        }
        if (!own.verified || (own.mode != resident_mode && own.mode != host_mode) ||
            !own.parameter("series").empty()) {
            continue;
        }
        // A library that runs on the CPU has only host-to-host times, which stand for both modes.
        add_lead(over_peers[own.mode], run, own, [&](const Benchmark& other) {
            return other.library != own_library &&
                   (other.mode == own.mode || other.mode == host_mode);
        });
        add_lead(over_cpu_path[own.mode], run, own, [](const Benchmark& other) {
            return other.library == own_library && other.mode == cpu_path_mode;
        });
    }
}

std::vector<std::string> Findings::summary() const {
    std::size_t results = 0;
    std::size_t wrong = 0;
    for (const Results* run : runs) {
        for (const Benchmark& benchmark : run->benchmarks) {
            results += benchmark.library == own_library ? 1 : 0;
            wrong += benchmark.library == own_library && !benchmark.verified ? 1 : 0;
        }
    }
    std::vector<std::string> sentences{
        wrong > 0 ? text("WRONG: ", wrong, " of libclimg's ", format_count(results, "result"),
                         " failed the check. The charts leave those out.")
                  : text("libclimg's ", format_count(results, "result"),
                         " passed the check, and none failed.")};
    for (const auto& [by_mode, rival] : {std::pair{&over_peers, "the fastest other library"},
                                         {&over_cpu_path, "its own CPU path"}}) {
        for (const auto& [mode, leads] : *by_mode) {
            if (!leads.empty()) {
                sentences.push_back(range_of(leads, mode, rival));
            }
        }
    }
    return sentences;
}

} // namespace climg::bench
