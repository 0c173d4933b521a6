#include "help.hpp"

#include "core/text.hpp"

namespace climg::apps {
namespace {

std::string as_options(const ops::Entry& entry, const ops::Example& example) {
    std::string words;
    for (const ops::Parameter& parameter : entry.parameters) {
        const auto given = example.find(parameter.name);
        if (given == example.end() || given->second == parameter.fallback) {
            continue;
        }
        const std::string& value = given->second;
        if (parameter.kind == ops::Parameter::Kind::flag) {
            words += text(value == "true" ? " --" : " --no-", parameter.name);
        } else {
            const char* mark = value.find_first_of("; ") == std::string::npos ? "" : "'";
            words += text(" --", parameter.name, ' ', mark, value, mark);
        }
    }
    return words;
}

} // namespace

std::string examples(const std::vector<std::string>& lines) {
    return "Examples:\n  climg " + join(lines, "\n  climg ");
}

std::string examples_of(const ops::Entry& entry) {
    const auto& known = entry.benchmarks.empty() ? entry.examples : entry.benchmarks;
    const std::string first = known.empty() ? "" : as_options(entry, known.front());
    const std::string last = known.empty() ? "" : as_options(entry, known.back());
    return examples(
        {text(entry.name, " in.tif out.tif", first), text(entry.name, " *.tif results/", last)});
}

} // namespace climg::apps
