#include "task.hpp"

#include "common/arguments.hpp"
#include "core/text.hpp"

#include <climg/error.hpp>

namespace climg::apps {
namespace {

using Count = ops::InputImage::Count;

void check_count(const ops::Entry& entry, const ops::InputImage& input, std::size_t count) {
    if (count == 0 && input.count != Count::optional) {
        throw InvalidArgument(
            text(with_dashes(entry.name), " needs an image for --", with_dashes(input.name)));
    }
    if (count > 1 && input.count != Count::several) {
        throw InvalidArgument(
            text("--", with_dashes(input.name), " is given ", count, " times; expected once"));
    }
}

} // namespace

bool takes_several(const ops::Entry& entry) {
    return entry.inputs.front().count == Count::several;
}

Task make_task(const ops::Entry& entry, const Call& call, std::size_t inputs) {
    Task task{.name = with_dashes(entry.name), .inputs = inputs};
    ops::Arguments arguments = read_arguments(entry, call.parameters);
    for (const ops::InputImage& input : entry.inputs) {
        std::size_t count = &input == &entry.inputs.front() ? inputs : 0;
        if (const auto named = call.images.find(input.name); named != call.images.end()) {
            task.extras.insert(task.extras.end(), named->second.begin(), named->second.end());
            count += named->second.size();
        }
        check_count(entry, input, count);
        if (input.count != Count::one) {
            arguments.emplace(input.name, static_cast<Index>(count));
        }
    }
    task.gives_labels = entry.result == ops::Result::labels;
    if (entry.finds_objects) {
        task.channels = ops::find<Selection>(arguments, "channel").value_or(Slice{});
    }
    task.operation = entry.make(std::move(arguments));
    return task;
}

Task operator|(Task first, const Task& second) {
    if (first.operation.gives_table()) {
        throw InvalidArgument(text(first.name, " gives a table, so no step can follow it"));
    }
    first.name += " | " + second.name;
    first.operation = first.operation | second.operation;
    first.gives_labels = second.gives_labels;
    first.extras.insert(first.extras.end(), second.extras.begin(), second.extras.end());
    return first;
}

} // namespace climg::apps
