#pragma once

#include <string>
#include <string_view>

namespace climg::bench {

inline constexpr const char* floor_name = "floor";
inline constexpr const char* traffic_name = "traffic";

/// A sentence or two on a mode, or on the floor, to print beside its name.
std::string meaning_of(std::string_view name);

/// "12 times as fast", or "2.5 times as slow".
std::string times_as_fast(double speed_up);

} // namespace climg::bench
