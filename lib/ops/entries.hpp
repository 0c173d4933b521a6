#pragma once

#include "ops/choices.hpp"
#include "ops/registry.hpp"

#include <climg/border.hpp>
#include <climg/error.hpp>

// What each family adds to the registry, and the parameters that several of them have.

namespace climg::ops {

std::vector<Entry> arrangement_entries();
std::vector<Entry> expression_entries();
std::vector<Entry> filter_entries();
std::vector<Entry> geometry_entries();
std::vector<Entry> morphology_entries();
std::vector<Entry> restoration_entries();
std::vector<Entry> segmentation_entries();
std::vector<Entry> statistics_entries();
Entry project_entry();

Parameter border_parameter(Border fallback);
Parameter fill_parameter();
Parameter order_parameter();
/// `type`, for a result that has the input's type unless a float is asked for.
Parameter type_parameter();
/// `type`, for a result that may have any.
Parameter any_type_parameter(std::string help, std::optional<PixelType> fallback = {});

Border border_from(const Arguments& arguments);
/// Of either kind of `type`.
std::optional<PixelType> type_from(const Arguments& arguments);

/// For Entry::accuracy, where it is the same for all arguments.
std::function<Accuracy(const Arguments&)> always(Accuracy accuracy);

/// An argument that is required, or has a default.
template <class T> const T& get(const Arguments& arguments, const std::string& name) {
    return std::get<T>(arguments.at(name));
}

} // namespace climg::ops
