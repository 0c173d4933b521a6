#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

namespace climg::io {

/// Refuses XML that is malformed or beyond the limits. Entities of a DTD are never expanded.
pugi::xml_document parse_xml(std::string_view description);

/// In UTF-8, on one line.
std::string to_text(const pugi::xml_document& document);

/// The name without its namespace prefix.
std::string_view local_name(const pugi::xml_node& node);

std::vector<pugi::xml_node> children_named(const pugi::xml_node& parent, std::string_view name);

} // namespace climg::io
