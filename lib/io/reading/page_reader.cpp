#include "io/reading/page_reader.hpp"

#include "core/axes.hpp"
#include "io/tiff/libtiff.hpp"

#include <algorithm>
#include <bit>

namespace climg::io {
namespace {

/// The list and map nodes of a cached chunk, and the tables of a codec such as LZW or Deflate.
constexpr std::size_t chunk_overhead = 192;
constexpr std::size_t codec_tables = std::size_t{128} << 10;

/// libtiff's RGBA interface gives rows bottom first, and packs red into the low byte of a word.
void arrange_rgba(std::byte* rows, Index row_bytes, Index height) {
    for (Index y = 0; y < height / 2; ++y) {
        std::swap_ranges(rows + y * row_bytes, rows + (y + 1) * row_bytes,
                         rows + (height - 1 - y) * row_bytes);
    }
    for (Index i = 0; std::endian::native == std::endian::big && i < height * row_bytes; i += 4) {
        std::reverse(rows + i, rows + i + 4);
    }
}

ImageView channel(const ImageView& pixels, Index c) {
    return pixels.crop({{.c = c}, {.y = pixels.shape().y, .x = pixels.shape().x}});
}

} // namespace

PageReader::PageReader(std::vector<KnownFile> files, const std::vector<Page>& pages,
                       std::size_t cache_bytes)
    : files_(std::move(files)) {
    std::size_t raw = 0;
    std::size_t decoder = 0;
    std::size_t largest = 0;
    std::size_t all = 0;
    for (const Page& page : pages) {
        if (page.raw_offset != 0) {
            raw = std::max(raw,
                           RasterTransfer::working_memory(page.raw_raster(), page.format.height));
        } else {
            decoder = std::max<std::size_t>(decoder, page.decoder_bytes + codec_tables);
            largest = std::max<std::size_t>(largest, page.chunk_bytes + chunk_overhead);
            all += page.chunk_count() * (page.chunk_bytes + chunk_overhead);
        }
    }
    capacity_ = std::max(largest, std::min(all, cache_bytes));
    working_memory_ = raw + decoder + capacity_;
}

PageReader::~PageReader() = default;

void PageReader::read(const Page& page, const Position& origin, const ImageView& pixels) {
    naming_file("read", files_.at(page.file).path, [&] {
        open(page.file);
        try {
            read_open(page, origin, pixels);
        } catch (const FileError&) {
            require_unchanged(); // That would be the cause of what looks like damage.
            throw;
        }
        require_unchanged();
    });
}

void PageReader::require_unchanged() const {
    if (file_->stamp() != files_[open_file_].stamp) {
        refuse("it has changed since it was opened");
    }
}

void PageReader::read_open(const Page& page, const Position& origin, const ImageView& pixels) {
    if (page.raw_offset != 0) {
        read_raw(page, origin, pixels);
        return;
    }
    if (page.chunk.c > 1) {
        read_chunks(page, origin, pixels);
        return;
    }
    for (Index c = 0; c < pixels.shape().c; ++c) {
        read_chunks(page, {.c = origin.c + c, .y = origin.y, .x = origin.x}, channel(pixels, c));
    }
}

void PageReader::open(std::size_t file) {
    if (!file_ || open_file_ != file) {
        tiff_.reset();
        directory_ = 0;
        file_.emplace(files_.at(file).path);
        open_file_ = file;
    }
}

void PageReader::select(const Page& page) {
    if (directory_ == page.directory) {
        return;
    }
    directory_ = 0;
    if (!tiff_) {
        tiff_ = std::make_unique<Libtiff>(*file_, *files_[open_file_].repairs);
    }
    tiff_->require(TIFFSetSubDirectory(tiff_->get(), page.directory) != 0, "a page is damaged");
    // Buffers are sized by what the page said at first.
    const Page now = inspect_page(*tiff_, file_->size());
    if (now.format != page.format || now.chunk != page.chunk ||
        now.chunk_bytes != page.chunk_bytes || now.through_rgba != page.through_rgba) {
        refuse("it has changed since it was opened");
    }
    directory_ = page.directory;
}

void PageReader::read_raw(const Page& page, const Position& origin, const ImageView& pixels) {
    const PageFormat& format = page.format;
    const Raster raster = page.raw_raster();
    if (!page.planar) {
        transfer_.read(*file_, page.raw_offset, raster, origin, pixels);
        return;
    }
    for (Index c = 0; c < pixels.shape().c; ++c) {
        const auto skipped =
            static_cast<std::uint64_t>((origin.c + c) * format.height * raster.row_bytes());
        transfer_.read(*file_, page.raw_offset + skipped, raster, {.y = origin.y, .x = origin.x},
                       channel(pixels, c));
    }
}

void PageReader::read_chunks(const Page& page, const Position& origin, const ImageView& pixels) {
    const Shape& shape = pixels.shape();
    const Index rows = page.chunk.y;
    const Index columns = page.chunk.x;
    const Index plane = page.chunk.c == 1 ? origin.c : 0;
    for (Index y = origin.y; y < origin.y + shape.y; y = round_up(y + 1, rows)) {
        for (Index x = origin.x; x < origin.x + shape.x; x = round_up(x + 1, columns)) {
            const Position inside{.c = origin.c - plane, .y = y % rows, .x = x % columns};
            const Region part{{.y = y - origin.y, .x = x - origin.x},
                              {.c = shape.c,
                               .y = std::min(rows - inside.y, origin.y + shape.y - y),
                               .x = std::min(columns - inside.x, origin.x + shape.x - x)}};
            unpack(chunk_at(page, {.c = plane, .y = y - inside.y, .x = x - inside.x}),
                   page.chunk_raster(), inside, pixels.crop(part));
        }
    }
}

const std::byte* PageReader::chunk_at(const Page& page, const Position& corner) {
    const Key key{page.file, page.directory, corner.c, corner.y, corner.x};
    if (const auto found = cached_.find(key); found != cached_.end()) {
        recent_.splice(recent_.begin(), recent_, found->second);
        return recent_.front().bytes.get();
    }
    const std::size_t size = page.chunk_bytes;
    while (!recent_.empty() && cached_bytes_ + size + chunk_overhead > capacity_) {
        cached_bytes_ -= recent_.back().size + chunk_overhead;
        cached_.erase(recent_.back().key);
        recent_.pop_back();
    }
    // Left uninitialised, so that a chunk that lies about its size costs no real memory.
    Chunk chunk{key, size, std::unique_ptr<std::byte[]>(new std::byte[size])};
    decode(page, corner, chunk.bytes.get());
    recent_.push_front(std::move(chunk));
    cached_.emplace(key, recent_.begin());
    cached_bytes_ += size + chunk_overhead;
    return recent_.front().bytes.get();
}

void PageReader::decode(const Page& page, const Position& corner, std::byte* bytes) {
    constexpr std::string_view damaged = "its compressed pixels are damaged";
    select(page);
    TIFF* handle = tiff_->get();
    const bool tiled = TIFFIsTiled(handle) != 0;
    const auto x = static_cast<std::uint32_t>(corner.x);
    const auto y = static_cast<std::uint32_t>(corner.y);
    const Index rows = tiled ? page.chunk.y : std::min(page.chunk.y, page.format.height - corner.y);
    const Index row_bytes = page.chunk_raster().row_bytes();
    if (page.through_rgba) {
        auto* words = reinterpret_cast<std::uint32_t*>(bytes);
        TIFFSetField(handle, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT); // Rows stay as stored.
        tiff_->require((tiled ? TIFFReadRGBATileExt(handle, x, y, words, 1)
                              : TIFFReadRGBAStripExt(handle, y, words, 1)) != 0,
                       damaged);
        arrange_rgba(bytes, row_bytes, rows);
        return;
    }
    const auto plane = static_cast<std::uint16_t>(corner.c);
    const tmsize_t wanted = rows * row_bytes;
    const tmsize_t decoded =
        tiled ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, x, y, 0, plane), bytes, wanted)
              : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, y, plane), bytes, wanted);
    tiff_->require(decoded == wanted, damaged);
}

} // namespace climg::io
