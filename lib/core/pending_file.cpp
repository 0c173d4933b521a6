#include "core/pending_file.hpp"

#include <cerrno>
#include <random>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace climg {
namespace {

namespace fs = std::filesystem;

constexpr mode_t readable_and_writable = 0666;

[[noreturn]] void refuse_to_overwrite() {
    refuse("it exists; expected a new name, or --overwrite");
}

/// The file that `path` leads to, so that a symbolic link is written through and not replaced.
fs::path checked_target(const fs::path& path, bool overwrite) {
    if (fs::exists(path) && !fs::is_regular_file(path)) {
        refuse(fs::is_directory(path) ? "it is a folder" : "it is not a regular file");
    }
    if (!path.has_filename()) {
        refuse("expected the name of a file");
    }
    if (!overwrite && fs::exists(fs::symlink_status(path))) {
        refuse_to_overwrite();
    }
    if (fs::exists(path) && ::access(path.c_str(), W_OK) != 0) {
        refuse_with_errno();
    }
    fs::path target = fs::weakly_canonical(fs::absolute(path));
    if (!fs::is_directory(target.parent_path())) {
        refuse("there is no folder ", quote(path.parent_path().string()));
    }
    return target;
}

fs::path temporary_name(const fs::path& target) {
    std::random_device random;
    return target.parent_path() / text(".climg-", random(), random(), ".part");
}

/// Gives an unnamed file a name, unless that is taken.
bool link_descriptor(int descriptor, const fs::path& name) {
    const std::string self = text("/proc/self/fd/", descriptor);
    return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

} // namespace

PendingFile::PendingFile(const fs::path& target, bool overwrite)
    : target_(checked_target(target, overwrite)), overwrite_(overwrite), file_(create()) {}

PendingFile::~PendingFile() {
    if (!temporary_.empty()) {
        ::unlink(temporary_.c_str());
    }
}

File PendingFile::create() {
#ifdef O_TMPFILE
    if (::access("/proc/self/fd", X_OK) == 0) {
        const int unnamed = ::open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC,
                                   readable_and_writable);
        if (unnamed >= 0) {
            return File(unnamed);
        }
    }
#endif
    temporary_ = temporary_name(target_);
    return File(
        ::open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, readable_and_writable));
}

void PendingFile::reserve(std::uint64_t bytes) const {
    require_room(target_.parent_path(), bytes);
    file_.resize(bytes);
}

void PendingFile::commit() {
    if (struct stat old{}; overwrite_ && ::stat(target_.c_str(), &old) == 0) {
        ::fchmod(file_.descriptor(), old.st_mode & 0777U); // Some file systems have no modes.
    }
    // A network disk may admit only now that it is full.
    if (::fsync(file_.descriptor()) != 0 && errno != EINVAL && errno != ENOTSUP) {
        refuse_with_errno();
    }
    if (temporary_.empty()) {
        fs::path name = temporary_name(target_);
        if (!link_descriptor(file_.descriptor(), name)) {
            refuse_with_errno();
        }
        temporary_ = std::move(name);
    }
    // Unlike rename(), link() spares a file that has appeared meanwhile. FAT has no links, though.
    if (overwrite_ || ::link(temporary_.c_str(), target_.c_str()) != 0) {
        if (!overwrite_ && fs::exists(fs::symlink_status(target_))) {
            refuse_to_overwrite();
        }
        fs::rename(temporary_, target_);
    } else {
        ::unlink(temporary_.c_str());
    }
    temporary_.clear();
}

} // namespace climg
