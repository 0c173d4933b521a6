#pragma once
#include <cstdlib>
namespace climg::ops {
inline int knob(const char* name, long fallback) {
    const char* value = std::getenv(name);
    return static_cast<int>(value != nullptr ? std::atol(value) : fallback);
}
} // namespace climg::ops
