#include "core/memory.hpp"

#include "core/cgroup.hpp"
#include "core/text.hpp"

#include <climg/error.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace climg {

std::size_t physical_memory() {
    // A static with an initialiser would take a lock, which fork() could catch held.
    static std::atomic<std::size_t> bytes = 0;
    if (bytes == 0) {
        const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                               static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        bytes = std::min(installed, cgroup_memory_limit().value_or(installed));
    }
    return bytes;
}

std::shared_ptr<void> allocate_pages(std::size_t bytes) {
    // Systems overcommit, so an impossible request would succeed here and kill the process later.
    const std::size_t rounded = (bytes + page_size - 1) / page_size * page_size;
    void* memory = bytes <= physical_memory() ? std::aligned_alloc(page_size, rounded) : nullptr;
    if (memory == nullptr) {
        throw OutOfMemory(text("cannot allocate ", format_bytes(bytes), "; this machine has ",
                               format_bytes(physical_memory())));
    }
#ifdef MADV_HUGEPAGE
    // Faulting in small pages takes longer than most operations do.
    if (rounded >= (std::size_t{4} << 20)) {
        madvise(memory, rounded, MADV_HUGEPAGE);
    }
#endif
    return {memory, std::free};
}

} // namespace climg
