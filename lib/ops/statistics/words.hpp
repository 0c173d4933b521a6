#pragma once

#include "engine/fold.hpp"

#include <algorithm>
#include <type_traits>

// A tally is plain words. These two put records of words into one, and take them out again.

namespace climg::statistics {

template <class T>
concept Record = std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::uint64_t) == 0;

template <Record T> engine::Tally pack(const std::vector<T>& records, engine::Tally tally = {}) {
    const std::size_t start = tally.size();
    tally.resize(start + records.size() * sizeof(T) / sizeof(std::uint64_t));
    const auto bytes = std::as_bytes(std::span(records));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(tally.data() + start));
    return tally;
}

/// As many records as the words hold.
template <Record T> std::vector<T> unpack(std::span<const std::uint64_t> words) {
    std::vector<T> records(words.size_bytes() / sizeof(T));
    const auto bytes = std::as_writable_bytes(std::span(records));
    std::copy_n(std::as_bytes(words).begin(), bytes.size(), bytes.begin());
    return records;
}

} // namespace climg::statistics
