#include "io/page_reader.hpp"

#include "core/axes.hpp"
#include "io/libtiff.hpp"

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
        const PageFormat& format = page.format;
        if (page.raw_offset != 0) {
            const Raster raster{format.width, page.planar ? 1 : format.samples, format.bits};
            raw = std::max(raw, RasterTransfer::working_memory(raster, format.height));
        } else {
            decoder = std::max<std::size_t>(decoder, page.decoder_bytes + codec_tables);
            largest = std::max<std::size_t>(largest, page.chunk_bytes + chunk_overhead);
            all += page.raw_bytes() + page.chunk_bytes;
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
    select(page);
    if (grid_.raster.samples > 1) {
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
        tiff_ = std::make_unique<Libtiff>(*file_);
    }
    tiff_->require(TIFFSetSubDirectory(tiff_->get(), page.directory) != 0, "a page is damaged");
    // Buffers are sized by what the page said at first.
    const Page now = inspect_page(*tiff_, file_->size());
    if (now.format != page.format || now.chunk_bytes != page.chunk_bytes) {
        refuse("it has changed since it was opened");
    }
    const bool through_rgba = prepare_codec(*tiff_);
    const bool tiled = TIFFIsTiled(tiff_->get()) != 0;
    const Index rows =
        tiff_->field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    grid_ = {.raster = {.width = tiled ? Index{tiff_->field<std::uint32_t>(TIFFTAG_TILEWIDTH)}
                                       : page.format.width,
                        .samples = through_rgba  ? 4
                                   : page.planar ? 1
                                                 : page.format.samples,
                        .bits = page.format.bits},
             .rows = tiled ? rows : std::min(rows, page.format.height),
             .through_rgba = through_rgba};
    if (grid_.rows < 1 || grid_.raster.width < 1 ||
        grid_.raster.row_bytes() > static_cast<Index>(page.chunk_bytes) / grid_.rows) {
        refuse("it is damaged: the strips or tiles of a page do not fit its size");
    }
    directory_ = page.directory;
}

void PageReader::read_raw(const Page& page, const Position& origin, const ImageView& pixels) {
    const PageFormat& format = page.format;
    const Raster raster{format.width, page.planar ? 1 : format.samples, format.bits, page.swapped};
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
    const Index columns = grid_.raster.width;
    const Index plane = grid_.raster.samples == 1 ? origin.c : 0;
    for (Index y = origin.y; y < origin.y + shape.y; y = round_up(y + 1, grid_.rows)) {
        for (Index x = origin.x; x < origin.x + shape.x; x = round_up(x + 1, columns)) {
            const Position inside{.c = origin.c - plane, .y = y % grid_.rows, .x = x % columns};
            const Region part{{.y = y - origin.y, .x = x - origin.x},
                              {.c = shape.c,
                               .y = std::min(grid_.rows - inside.y, origin.y + shape.y - y),
                               .x = std::min(columns - inside.x, origin.x + shape.x - x)}};
            unpack(chunk_at(page, {.c = plane, .y = y - inside.y, .x = x - inside.x}), grid_.raster,
                   inside, pixels.crop(part));
        }
    }
}

const std::byte* PageReader::chunk_at(const Page& page, const Position& corner) {
    const auto x = static_cast<std::uint32_t>(corner.x);
    const auto y = static_cast<std::uint32_t>(corner.y);
    const auto plane = static_cast<std::uint16_t>(corner.c);
    TIFF* handle = tiff_->get();
    const Key key{page.file, page.directory,
                  TIFFIsTiled(handle) != 0 ? TIFFComputeTile(handle, x, y, 0, plane)
                                           : TIFFComputeStrip(handle, y, plane)};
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
    decode(page, corner, chunk);
    recent_.push_front(std::move(chunk));
    cached_.emplace(key, recent_.begin());
    cached_bytes_ += size + chunk_overhead;
    return recent_.front().bytes.get();
}

void PageReader::decode(const Page& page, const Position& corner, const Chunk& chunk) {
    constexpr std::string_view damaged = "its compressed pixels are damaged";
    TIFF* handle = tiff_->get();
    const bool tiled = TIFFIsTiled(handle) != 0;
    const Index rows = tiled ? grid_.rows : std::min(grid_.rows, page.format.height - corner.y);
    if (grid_.through_rgba) {
        const auto x = static_cast<std::uint32_t>(corner.x);
        const auto y = static_cast<std::uint32_t>(corner.y);
        auto* words = reinterpret_cast<std::uint32_t*>(chunk.bytes.get());
        TIFFSetField(handle, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT); // Rows stay as stored.
        tiff_->require((tiled ? TIFFReadRGBATileExt(handle, x, y, words, 1)
                              : TIFFReadRGBAStripExt(handle, y, words, 1)) != 0,
                       damaged);
        arrange_rgba(chunk.bytes.get(), grid_.raster.row_bytes(), rows);
        return;
    }
    const tmsize_t wanted = rows * grid_.raster.row_bytes();
    const auto read = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    tiff_->require(read(handle, std::get<2>(chunk.key), chunk.bytes.get(), wanted) == wanted,
                   damaged);
}

} // namespace climg::io
