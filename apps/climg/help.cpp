#include "help.hpp"

#include "core/text.hpp"
#include "task.hpp"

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
            words += text(value == "true" ? " --" : " --no-", with_dashes(parameter.name));
        } else if (parameter.kind == ops::Parameter::Kind::table) {
            words += text(" --", with_dashes(parameter.name), " cells.csv");
        } else {
            const char* mark = value.find_first_of("; ") == std::string::npos ? "" : "'";
            words += text(" --", with_dashes(parameter.name), ' ', mark, value, mark);
        }
    }
    for (const ops::InputImage& input : std::span(entry.inputs).subspan(1)) {
        if (input.count != ops::InputImage::Count::optional || example.contains(input.name)) {
            words += text(" --", with_dashes(input.name), ' ', input.name, ".tif");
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
    const std::string name = with_dashes(entry.name);
    if (entry.with_variables) {
        return examples({name + " 'max(a - b, 0) * 2' out.tif a=in.tif b=dark.tif",
                         name + " 'a > level' mask.tif a=in.tif level=500"});
    }
    if (entry.result == ops::Result::table) {
        return examples({text(name, " in.tif", first), text(name, " *.tif table.csv", last)});
    }
    if (entry.finds_objects) {
        return examples({text(name, " in.tif labels.tif", first, " --preview outlines.png"),
                         text(name, " *.tif labels/", last, " --table cells.csv")});
    }
    if (entry.prelude) {
        return examples(
            {text(name, " in.tif out.tif --", entry.prelude->flag, " --table table.csv"),
             text(name, " *.tif results/", last)});
    }
    if (takes_several(entry)) {
        return examples(
            {text(name, " a.tif b.tif out.tif", first), text(name, " part*.tif whole.tif", last)});
    }
    return examples({text(name, " in.tif out.tif", first), text(name, " *.tif results/", last)});
}

} // namespace climg::apps
