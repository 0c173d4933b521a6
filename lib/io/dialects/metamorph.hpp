#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/directories.hpp"

namespace climg::io {

inline constexpr unsigned stk_settings_tag = 33628;
inline constexpr unsigned stk_planes_tag = 33629;

/// The XML of MetaMorph's later versions and of MetaXpress.
Images parse_metaseries(std::string_view description, const Clues& clues);

/// MetaMorph's STK: settings in the private tag UIC1, and one entry a plane in UIC2.
Metadata parse_stk(const Bytes& bytes, const std::optional<Tag>& settings,
                   const std::optional<Tag>& planes, const Clues& clues);

} // namespace climg::io
