#pragma once

#include <cstddef>
#include <cstdint>

// What a file may ask of the reader. docs/files.md states the same numbers.

namespace climg::io {

inline constexpr std::uint64_t max_pages = 1'000'000;
inline constexpr std::size_t max_series = 100'000;
/// Blank planes stand in for missing ones, but not for nearly all.
inline constexpr std::int64_t max_planes_a_page = 1000;
/// A file may have more channels, but they may then lose their names, colours and ranges.
inline constexpr std::int64_t max_described_channels = 1000;
/// Bytes of one strip or tile that must be decoded whole.
inline constexpr std::uint64_t max_chunk_bytes = std::uint64_t{1} << 31;
/// Pixels beyond `plausible_bytes` must not outweigh their file by more than this. A run of zeros
/// in zstd, the densest thing met in practice, comes to half of it.
inline constexpr std::uint64_t max_compression_ratio = 65'536;
inline constexpr std::uint64_t plausible_bytes = std::uint64_t{1} << 28;

inline constexpr std::uint64_t max_metadata_bytes = std::uint64_t{1} << 26;
inline constexpr std::uint64_t max_metadata_items = 2'000'000;
inline constexpr int max_metadata_depth = 64;

} // namespace climg::io
