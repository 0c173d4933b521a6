#include "core/memory.hpp"

#include "core/text.hpp"

#include <climg/error.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace climg {

std::size_t physical_memory() {
    static const std::size_t bytes = [] {
        auto total = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                     static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        for (const char* file :
             {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
            if (std::size_t limit = 0; std::ifstream(file) >> limit) {
                total = std::min(total, limit);
            }
        }
        return total;
    }();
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
