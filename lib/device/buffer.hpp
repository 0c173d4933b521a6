#pragma once

#include <cstddef>
#include <memory>

namespace climg::device {

/// An open OpenCL device. Only this folder sees inside it (state.hpp).
struct Device;

/// Memory that steps read and write. Whoever makes one gives it a deleter that frees or pools it.
struct Buffer {
    void* handle = nullptr;    ///< The cl_mem. The CPU path has none.
    std::byte* host = nullptr; ///< Where the host sees it, if it does.
    std::size_t bytes = 0;
    /// The device has the buffer on loan, or failed to give it back.
    mutable bool unmapped = false;
};

using SharedBuffer = std::shared_ptr<const Buffer>;

} // namespace climg::device
