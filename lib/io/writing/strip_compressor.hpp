#pragma once

#include "io/writing/directory_writer.hpp"

#include <climg/tiff.hpp>

namespace climg::io {

/// Compresses a file of raw pages into a file of strips, several strips at a time.
/// It uses no predictor: ImageJ 1.53 ignores one under Deflate, and then shows wrong pixels.
class StripCompressor {
public:
    /// Refuses a compression that this libtiff was built without.
    StripCompressor(ImageInfo info, const TiffWriteOptions& options);

    [[nodiscard]] Strips compress(const File& raw, const File& output) const;

    [[nodiscard]] std::size_t working_memory() const;

private:
    [[nodiscard]] std::vector<std::byte> compress_strip(const File& raw, Index strip) const;
    [[nodiscard]] std::size_t memory_per_thread() const;

    ImageInfo info_;
    std::function<bool(double)> progress_;
    Index row_bytes_;
    Strips format_;
    int threads_ = 1;
};

} // namespace climg::io
