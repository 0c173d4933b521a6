#pragma once

#include <functional>
#include <string_view>

namespace climg {

/// Receives notices: one line each, about a result that is right but not quite what was asked for.
/// The library itself never prints, so without a callback they are dropped.
using Log = std::function<void(std::string_view notice)>;

} // namespace climg
