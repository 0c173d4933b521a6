#pragma once

#include "ops/registry.hpp"

#include <string>
#include <vector>

// The examples at the foot of --help.

namespace climg::apps {

/// Each line is what follows "climg".
std::string examples(const std::vector<std::string>& lines);

/// Made from the arguments that the operation is benchmarked or tested with.
std::string examples_of(const ops::Entry& entry);

} // namespace climg::apps
