#pragma once

#include "io/tiff/contents.hpp"
#include "io/tiff/raster.hpp"

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <tuple>

namespace climg::io {

/// Reads regions of pages: by position where they are raw, and otherwise through libtiff and a
/// cache of the strips or tiles ("chunks") used last. One file is open at a time.
class PageReader {
public:
    PageReader(std::vector<KnownFile> files, const std::vector<Page>& pages,
               std::size_t cache_bytes);
    PageReader(const PageReader&) = delete;
    PageReader& operator=(const PageReader&) = delete;
    ~PageReader();

    /// The channels of `pixels` are the page's samples from `origin.c` on. Refuses a file that has
    /// been written to since it was opened, whose pixels could be a mix of old and new.
    void read(const Page& page, const Position& origin, const ImageView& pixels);

    [[nodiscard]] std::size_t working_memory() const { return working_memory_; }

private:
    /// The file, the directory, and the sample, row and column at which a chunk starts.
    using Key = std::tuple<std::size_t, std::uint64_t, Index, Index, Index>;
    struct Chunk {
        Key key;
        std::size_t size;
        std::unique_ptr<std::byte[]> bytes;
    };

    void open(std::size_t file);
    void require_unchanged() const;
    void read_open(const Page& page, const Position& origin, const ImageView& pixels);
    void select(const Page& page);
    void read_raw(const Page& page, const Position& origin, const ImageView& pixels);
    void read_chunks(const Page& page, const Position& origin, const ImageView& pixels);
    const std::byte* chunk_at(const Page& page, const Position& corner);
    void decode(const Page& page, const Position& corner, std::byte* bytes);

    std::vector<KnownFile> files_;
    std::size_t open_file_ = 0;
    std::optional<File> file_;
    std::unique_ptr<Libtiff> tiff_;
    std::uint64_t directory_ = 0; ///< The one that `tiff_` is at, or 0.
    RasterTransfer transfer_;

    std::list<Chunk> recent_; ///< The most recent first.
    std::map<Key, std::list<Chunk>::iterator> cached_;
    std::size_t cached_bytes_ = 0;
    std::size_t capacity_ = 0;
    std::size_t working_memory_ = 0;
};

} // namespace climg::io
