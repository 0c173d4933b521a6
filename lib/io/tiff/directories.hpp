#pragma once

#include "core/file.hpp"

#include <bit>
#include <functional>
#include <optional>
#include <vector>

namespace climg::io {

/// The bytes of a file, for metadata that points into it.
struct Bytes {
    /// Returns exactly what is asked for, or refuses.
    std::function<std::string(std::uint64_t offset, std::uint64_t size)> fetch;
    std::endian order = std::endian::little;

    /// The unsigned integer of `size` bytes at `offset`.
    [[nodiscard]] std::uint64_t number(std::uint64_t offset, std::uint64_t size) const;
    /// The double at `offset`.
    [[nodiscard]] double real(std::uint64_t offset) const {
        return std::bit_cast<double>(number(offset, 8));
    }
    /// The quotient of the two 32-bit integers at `offset`, unless either is zero.
    [[nodiscard]] std::optional<double> ratio(std::uint64_t offset) const;
};

/// Where the values of a tag lie in the file.
struct Tag {
    std::uint64_t type = 0;
    std::uint64_t count = 0;
    std::uint64_t offset = 0;
};

/// A file's chain of directories (IFDs), and their tags as stored.
///
/// libtiff will not do for this: it takes a cut chain for a finished one, drops a description that
/// it cannot read, rounds rationals to float, and trusts counts that MetaMorph uses differently.
class Directories {
public:
    /// Refuses what is not a TIFF, and a chain that is cut, loops or is too long.
    explicit Directories(const File& file);

    [[nodiscard]] const std::vector<std::uint64_t>& offsets() const { return offsets_; }
    [[nodiscard]] const Bytes& bytes() const { return bytes_; }

    [[nodiscard]] std::optional<Tag> find(std::uint64_t directory, unsigned code) const;

private:
    [[nodiscard]] std::uint64_t entry_count(std::uint64_t directory) const;
    [[nodiscard]] std::uint64_t count_size() const { return word_ == 8 ? 8 : 2; }
    [[nodiscard]] std::uint64_t entry_size() const { return 4 + 2 * word_; }

    Bytes bytes_;
    std::uint64_t word_ = 4; ///< The size of an offset: 8 in BigTIFF.
    std::vector<std::uint64_t> offsets_;
};

} // namespace climg::io
