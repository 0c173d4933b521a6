#pragma once

#include "clbench/timing/settings.hpp"

namespace climg::bench {

/// What a call pays because its image starts in main memory, and its result ends there.
struct TransferCost {
    std::size_t bytes = 0;   ///< Of the image, and of the result.
    double seconds = 0;      ///< Beyond the time of the same call on a resident image.
    double copy_seconds = 0; ///< Of an upload and a download of that memory, which always copy.
    bool copied = false;     ///< By libclimg. A driver may also copy, without saying so.

    [[nodiscard]] bool is_free() const { return !copied && seconds < copy_seconds / 2; }
};

/// For images from Context::allocator().
TransferCost cost_for_context_images(const Context& context, const Settings& settings);

/// For memory from malloc(), which is where NumPy gets that of its arrays.
TransferCost cost_for_own_memory(const Context& context, const Settings& settings);

} // namespace climg::bench
