#pragma once

#include <map>
#include <string>
#include <string_view>

/// Feeds bytes to one of our parsers. It may throw climg::Error; anything else is a fault.
using FuzzTarget = void (*)(std::string_view input);

/// By name, which is also that of the target's folder in seeds/.
const std::map<std::string, FuzzTarget>& fuzz_targets();
