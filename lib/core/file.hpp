#pragma once

#include "core/text.hpp"

#include <climg/error.hpp>

#include <cstdint>
#include <filesystem>
#include <span>
#include <utility>

namespace climg {

/// Throws a FileError that gives only the cause. naming_file() adds which file it was.
template <class... Parts> [[noreturn]] void refuse(const Parts&... cause) {
    throw FileError(text(cause...));
}

/// Refuses with the system's words for errno.
[[noreturn]] void refuse_with_errno();

/// Runs `work`, and puts "cannot VERB 'PATH': " before the message of any FileError.
template <class Work>
auto naming_file(std::string_view verb, const std::filesystem::path& path, const Work& work) {
    const auto named = [&](std::string_view cause) {
        return FileError(text("cannot ", verb, ' ', quote(path.string()), ": ", cause));
    };
    try {
        return work();
    } catch (const FileError& error) {
        throw named(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        throw named(error.code().message());
    }
}

/// What tells one content of a file from the next, without reading it.
struct Stamp {
    std::uint64_t size = 0;
    std::int64_t seconds = 0; ///< When it was last written.
    std::int64_t nanoseconds = 0;

    friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// An open file, read and written by position.
class File {
public:
    /// Opens a regular file for reading.
    explicit File(const std::filesystem::path& path);
    /// Takes over the result of open(), and refuses if that failed.
    explicit File(int descriptor);
    File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    File& operator=(File&&) = delete;
    ~File();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] Stamp stamp() const;

    /// Fills all of `bytes`, or refuses.
    void read(std::uint64_t offset, std::span<std::byte> bytes) const;
    void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
    void resize(std::uint64_t bytes) const;

private:
    int descriptor_;
};

/// Refuses if the disk that holds `folder` is known to have less than `bytes` free.
void require_room(const std::filesystem::path& folder, std::uint64_t bytes);

/// Refuses as truncated unless `bytes` from `offset` lie within a file of `file_size`.
void require_within(std::uint64_t file_size, std::uint64_t offset, std::uint64_t bytes,
                    std::string_view what);

} // namespace climg
