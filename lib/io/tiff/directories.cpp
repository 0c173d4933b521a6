#include "io/tiff/directories.hpp"

#include "io/tiff/limits.hpp"

#include <algorithm>
#include <unordered_set>

#include <tiffio.h>

namespace climg::io {
namespace {

constexpr std::uint64_t max_entries = 4096; // as in libtiff

std::uint64_t to_number(std::string_view bytes, std::endian order) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const char byte = bytes[order == std::endian::big ? i : bytes.size() - 1 - i];
        value = value << 8U | static_cast<unsigned char>(byte);
    }
    return value;
}

Bytes bytes_of(const File& file) {
    return {.fetch = [&file, file_size = file.size()](std::uint64_t offset, std::uint64_t size) {
        require_within(file_size, offset, size, "metadata");
        if (size > max_metadata_bytes) {
            refuse("it has ", format_bytes(size), " of metadata in one tag; expected at most ",
                   format_bytes(max_metadata_bytes));
        }
        std::string result(size, '\0');
        file.read(offset, std::as_writable_bytes(std::span(result)));
        return result;
    }};
}

} // namespace

std::uint64_t Bytes::number(std::uint64_t offset, std::uint64_t size) const {
    return to_number(fetch(offset, size), order);
}

std::optional<double> Bytes::ratio(std::uint64_t offset) const {
    const auto numerator = static_cast<double>(number(offset, 4));
    const auto denominator = static_cast<double>(number(offset + 4, 4));
    return numerator > 0 && denominator > 0 ? std::optional(numerator / denominator) : std::nullopt;
}

Directories::Directories(const File& file) : bytes_(bytes_of(file)) {
    if (file.size() == 0) {
        refuse("it is empty; expected a TIFF file");
    }
    const std::string magic = bytes_.fetch(0, std::min<std::uint64_t>(4, file.size()));
    bytes_.order = magic.starts_with("MM") ? std::endian::big : std::endian::little;
    const bool marked = magic.size() == 4 && (magic.starts_with("MM") || magic.starts_with("II"));
    const std::uint64_t version = marked ? bytes_.number(2, 2) : 0;
    if (version != TIFF_VERSION_CLASSIC && version != TIFF_VERSION_BIG) {
        refuse("it is not a TIFF file");
    }
    word_ = version == TIFF_VERSION_BIG ? 8 : 4;

    std::unordered_set<std::uint64_t> seen;
    for (std::uint64_t next = bytes_.number(word_, word_); next != 0;) {
        if (!seen.insert(next).second) {
            refuse("it is damaged: its pages form a loop after page ", offsets_.size());
        }
        if (seen.size() > max_pages) {
            refuse("it has more than the limit of ", max_pages, " pages");
        }
        offsets_.push_back(next);
        next = bytes_.number(next + count_size() + entry_count(next) * entry_size(), word_);
    }
    if (offsets_.empty()) {
        refuse("it has no pages, as when writing was interrupted");
    }
}

std::uint64_t Directories::entry_count(std::uint64_t directory) const {
    const std::uint64_t count = bytes_.number(directory, count_size());
    if (count == 0 || count > max_entries) {
        refuse("it is damaged: a page has ", count, " tags; expected 1 to ", max_entries);
    }
    return count;
}

std::optional<Tag> Directories::find(std::uint64_t directory, unsigned code) const {
    const std::uint64_t start = directory + count_size();
    const std::string entries = bytes_.fetch(start, entry_count(directory) * entry_size());
    const auto field = [&](std::uint64_t at, std::uint64_t size) {
        return to_number(std::string_view(entries).substr(at, size), bytes_.order);
    };
    for (std::uint64_t at = 0; at < entries.size(); at += entry_size()) {
        const std::uint64_t type = field(at + 2, 2);
        if (field(at, 2) != code || type > TIFF_IFD8) {
            continue;
        }
        const std::uint64_t count = field(at + 4, word_);
        const auto width = static_cast<unsigned>(TIFFDataWidth(static_cast<TIFFDataType>(type)));
        const bool in_place = count <= word_ && count * width <= word_;
        return Tag{type, count, in_place ? start + at + 4 + word_ : field(at + 4 + word_, word_)};
    }
    return std::nullopt;
}

} // namespace climg::io
