#include "core/file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace climg {
namespace {

/// macOS refuses to move 2 GiB in one call.
constexpr std::size_t largest_transfer = std::size_t{1} << 30;

struct stat status_of(int descriptor) {
    struct stat status {};
    if (::fstat(descriptor, &status) != 0) {
        refuse_with_errno();
    }
    return status;
}

template <class Call, class Byte>
void transfer(Call call, int descriptor, std::uint64_t offset, std::span<Byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t moved =
            call(descriptor, bytes.data(), std::min(bytes.size(), largest_transfer),
                 static_cast<off_t>(offset));
        if (moved > 0) {
            offset += static_cast<std::uint64_t>(moved);
            bytes = bytes.subspan(static_cast<std::size_t>(moved));
        } else if (moved == 0) {
            refuse("it is truncated: it ends before byte ", offset + bytes.size());
        } else if (errno != EINTR) {
            refuse_with_errno();
        }
    }
}

} // namespace

void refuse_with_errno() {
    refuse(std::generic_category().message(errno));
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
File::File(const std::filesystem::path& path)
    : File(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (!S_ISREG(status_of(descriptor_).st_mode)) {
        refuse("it is not a regular file");
    }
}

File::File(int descriptor) : descriptor_(descriptor) {
    if (descriptor < 0) {
        refuse_with_errno();
    }
}

File::~File() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
}

std::uint64_t File::size() const {
    return static_cast<std::uint64_t>(status_of(descriptor_).st_size);
}

Stamp File::stamp() const {
    const struct stat status = status_of(descriptor_);
#ifdef __APPLE__
    const timespec& written = status.st_mtimespec;
#else
    const timespec& written = status.st_mtim;
#endif
    return {static_cast<std::uint64_t>(status.st_size), written.tv_sec, written.tv_nsec};
}

void File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
    transfer(::pread, descriptor_, offset, bytes);
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    transfer(::pwrite, descriptor_, offset, bytes);
}

void File::resize(std::uint64_t bytes) const {
    if (::ftruncate(descriptor_, static_cast<off_t>(bytes)) != 0) {
        refuse_with_errno();
    }
}

void require_room(const std::filesystem::path& folder, std::uint64_t bytes) {
    std::error_code unknown;
    const std::filesystem::space_info space = std::filesystem::space(folder, unknown);
    if (!unknown && space.capacity > 0 && space.available < bytes) {
        refuse("it needs ", format_bytes(bytes), ", but the disk has ",
               format_bytes(space.available), " free");
    }
}

void require_within(std::uint64_t file_size, std::uint64_t offset, std::uint64_t bytes,
                    std::string_view what) {
    if (offset > file_size || bytes > file_size - offset) {
        refuse("it is truncated or damaged: it has ", file_size, " bytes, but promises ", bytes,
               " of ", what, " at byte ", offset);
    }
}

} // namespace climg
