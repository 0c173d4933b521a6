#pragma once

#include "ops/registry.hpp"

#include <climg/border.hpp>
#include <climg/error.hpp>

// What each family adds to the registry, and the parameters that several of them have.

namespace climg::ops {

std::vector<Entry> expression_entries();
std::vector<Entry> geometry_entries();
std::vector<Entry> morphology_entries();
Entry gaussian_entry();
Entry project_entry();

Parameter border_parameter(Border fallback);
Parameter fill_parameter();
Parameter type_parameter();

Border border_from(const Arguments& arguments);
std::optional<PixelType> type_from(const Arguments& arguments);

/// An argument that is required, or has a default.
template <class T> const T& get(const Arguments& arguments, const std::string& name) {
    return std::get<T>(arguments.at(name));
}

} // namespace climg::ops
