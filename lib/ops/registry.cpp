#include "ops/registry.hpp"

#include "core/text.hpp"
#include "engine/recipe.hpp"
#include "ops/entries.hpp"

#include <algorithm>

namespace climg::ops {
namespace {

template <class Named> std::string names_of(const std::vector<Named>& all) {
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const Named& one : all) {
        names.push_back(one.name);
    }
    return join(names, ", ");
}

template <class Named> const Named* named(const std::vector<Named>& all, std::string_view name) {
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.name == name; });
    return found == all.end() ? nullptr : &*found;
}

/// Arguments hold the number of an input's images beside the parameters, unless it is fixed.
Parameter parameter_or_count(const Entry& entry, const std::string& name) {
    const InputImage* input = entry.input(name);
    if (input == nullptr || input->count == InputImage::Count::one) {
        return entry.parameter(name);
    }
    const bool optional = input->count == InputImage::Count::optional;
    return {.name = text("the number of ", name),
            .kind = Parameter::Kind::integer,
            .range = optional ? Range{0, 1} : Range{.least = 1}};
}

} // namespace

const std::vector<Entry>& registry() {
    static const std::vector<Entry> entries = [] {
        std::vector<Entry> all;
        const auto add = [&all](const std::string& family, const std::vector<Entry>& members) {
            for (const Entry& member : members) {
                all.emplace_back(member).family = family;
            }
        };
        add("Arrangement", arrangement_entries());
        add("Geometry", geometry_entries());
        add("Morphology", morphology_entries());
        add("Arithmetic", expression_entries());
        add("Filters", filter_entries());
        add("Restoration", restoration_entries());
        add("Projection", {project_entry()});
        add("Statistics and thresholds", statistics_entries());
        add("Segmentation", segmentation_entries());
        return all;
    }();
    return entries;
}

const Entry& find_entry(std::string_view name) {
    if (const Entry* entry = named(registry(), name)) {
        return *entry;
    }
    throw InvalidArgument(
        text("there is no operation ", quote(name), "; expected ", names_of(registry())));
}

const Parameter& Entry::parameter(std::string_view parameter_name) const {
    if (const Parameter* found = named(parameters, parameter_name)) {
        return *found;
    }
    throw InvalidArgument(text(name, " has no parameter ", quote(parameter_name), "; expected ",
                               names_of(parameters)));
}

const InputImage* Entry::input(std::string_view input_name) const {
    return named(inputs, input_name);
}

Arguments Entry::parse(const Example& example) const {
    Arguments arguments;
    for (const auto& [key, words] : example) {
        arguments.emplace(key, parse_value(parameter_or_count(*this, key), words));
    }
    return arguments;
}

Arguments Entry::complete(Arguments arguments) const {
    for (const auto& [key, value] : arguments) {
        check_value(parameter_or_count(*this, key), value);
    }
    for (const InputImage& input : inputs) {
        if (input.count != InputImage::Count::one) {
            arguments.emplace(input.name, Index{input.count == InputImage::Count::several ? 1 : 0});
        }
    }
    for (const Parameter& one : parameters) {
        if (arguments.contains(one.name)) {
            continue;
        }
        if (one.required) {
            throw InvalidArgument(text(name, " needs a value for ", one.name));
        }
        if (!one.fallback.empty()) {
            arguments.emplace(one.name, parse_value(one, one.fallback));
        }
    }
    return arguments;
}

std::vector<const InputImage*> Entry::images(const Arguments& arguments) const {
    std::vector<const InputImage*> all;
    for (const InputImage& input : inputs) {
        const bool one = input.count == InputImage::Count::one;
        const Index count = one ? 1 : get<Index>(arguments, input.name);
        all.insert(all.end(), static_cast<std::size_t>(count), &input);
    }
    return all;
}

Operation Entry::make(Arguments arguments) const {
    return build(complete(std::move(arguments)));
}

Operation Entry::make_prelude(const Arguments& arguments) const {
    const Entry& first = find_entry(prelude.value().entry);
    Arguments shared = arguments;
    std::erase_if(shared, [&](const auto& argument) {
        return named(first.parameters, argument.first) == nullptr &&
               first.input(argument.first) == nullptr;
    });
    return first.make(std::move(shared));
}

Operation Entry::make_after_prelude(Arguments arguments, const Table& table) const {
    const std::size_t count = images(arguments).size();
    std::erase_if(arguments,
                  [&](const auto& argument) { return input(argument.first) != nullptr; });
    arguments.emplace(prelude.value().parameter, table);
    return engine::make_operation(
        count,
        [operation = make(std::move(arguments))](engine::Planner& planner, engine::Nodes given)
            -> const engine::Node& { return apply(planner, operation, {given.front()}); });
}

} // namespace climg::ops
