#pragma once

#include "io/tiff/repairs.hpp"

#include <limits>
#include <memory>
#include <vector>

#include <tiffio.h>

namespace climg::io {

/// A libtiff handle that prints nothing, and leaves libtiff's global handlers to the application.
class Libtiff {
public:
    /// Reads a file from its first directory. Both must outlive the handle.
    Libtiff(const File& file, const Repairs& repairs);
    /// Writes into memory, which must outlive the handle.
    explicit Libtiff(std::vector<std::byte>& output);
    Libtiff(const Libtiff&) = delete;
    Libtiff& operator=(const Libtiff&) = delete;
    ~Libtiff() = default;

    [[nodiscard]] TIFF* get() const { return handle_.get(); }

    /// A tag of the current directory, or its default. T must be the type that libtiff documents.
    template <class T> [[nodiscard]] T field(std::uint32_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    /// Refuses, with `what` and libtiff's own words, unless the last call succeeded.
    void require(bool succeeded, std::string_view what);

    [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

private:
    struct Callbacks;

    void open(const char* mode);

    const File* input_ = nullptr;
    const Repairs* repairs_ = nullptr;
    std::uint64_t input_size_ = 0;
    std::vector<std::byte>* output_ = nullptr;
    std::uint64_t position_ = 0;
    std::uint64_t bytes_read_ = 0;
    std::string error_;
    bool lost_pixels_ = false;
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

} // namespace climg::io
