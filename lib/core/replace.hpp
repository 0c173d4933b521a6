#pragma once

#include <string>
#include <string_view>

namespace climg {

std::string replace_all(std::string words, std::string_view from, std::string_view to);

} // namespace climg
