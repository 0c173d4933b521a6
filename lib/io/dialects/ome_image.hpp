#pragma once

#include "io/dialects/metadata.hpp"
#include "io/dialects/xml.hpp"

namespace climg::io {

/// The maps in ome_display_namespace, by their ID.
using DisplayMaps = std::map<std::string_view, pugi::xml_node>;

/// Reads one Pixels element, but for its placements.
Metadata read_ome_image(const pugi::xml_node& pixels, const DisplayMaps& maps, const Clues& clues);

/// An attribute that is a whole number of at least `least`.
Index count_of(const pugi::xml_node& node, const std::string& key, Index fallback, Index least);

} // namespace climg::io
