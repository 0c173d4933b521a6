#pragma once

#include "io/dialects/metadata.hpp"
#include "io/tiff/contents.hpp"

namespace climg::io {

/// The pages of one image, all of one format, and what their files say about them.
struct Stack {
    std::vector<KnownFile> files = {};
    std::vector<Page> pages = {}; ///< In the order of `metadata.dimensions`.
    Metadata metadata = {};
};

/// The plane that a page holds, counted in the order of the dimensions.
using Placed = std::pair<Index, Page>;

/// Gives a stack its pages. If some planes have none, it shrinks the dimensions to those that are
/// there, leaves the remaining gaps blank, and returns words that say so. Otherwise it returns
/// none.
std::string fill_stack(Stack& stack, std::vector<Placed> placed);

} // namespace climg::io
