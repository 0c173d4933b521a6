#include "io/reading/stack.hpp"

#include "io/dialects/dialects.hpp"
#include "io/tiff/libtiff.hpp"
#include "io/tiff/limits.hpp"

#include <algorithm>

namespace climg::io {
namespace {

std::vector<Page> inspect_pages(const File& file, const Directories& directories) {
    const std::uint64_t file_size = file.size();
    Libtiff tiff(file);
    std::vector<Page> pages;
    for (std::size_t i = 0; i < directories.offsets().size(); ++i) {
        tiff.require(i == 0 || TIFFReadDirectory(tiff.get()) != 0,
                     text("page ", i + 1, " is damaged"));
        pages.push_back(inspect_page(tiff, file_size));
        // Pages that all point at one huge tag would make opening quadratic.
        if (tiff.bytes_read() > 16 * file_size + plausible_bytes) {
            refuse("it is damaged: its pages claim ", format_bytes(tiff.bytes_read()),
                   " of tags in a file of ", format_bytes(file_size));
        }
    }
    return pages;
}

/// Some cameras flag their only page as a thumbnail, so size decides where all are flagged.
std::vector<Page> full_resolution(std::vector<Page> pages) {
    const auto rank = [](const Page& page) {
        return page.auxiliary ? page.format.width * page.format.height : Shape::max_pixels + 1;
    };
    Index best = 0;
    for (const Page& page : pages) {
        best = std::max(best, rank(page));
    }
    std::erase_if(pages, [&](const Page& page) { return rank(page) < best; });
    return pages;
}

std::vector<Page> pages_at(const std::vector<Index>& directories, const std::vector<Page>& all) {
    std::vector<Page> pages;
    for (const Index directory : directories) {
        if (directory >= std::ssize(all)) {
            refuse("it is truncated: its OME-XML refers to page ", directory + 1, ", but it has ",
                   all.size());
        }
        pages.push_back(all[static_cast<std::size_t>(directory)]);
    }
    return pages;
}

/// ImageJ beyond 4 GB, MetaMorph and tifffile may describe only the first of many adjoining planes.
void add_implied_pages(std::vector<Page>& pages, Index planes, std::uint64_t file_size) {
    const Page first = pages.front();
    const auto count = static_cast<std::uint64_t>(planes);
    if (pages.size() > 1 || first.raw_offset == 0 ||
        count > (file_size - first.raw_offset) / first.raw_bytes()) {
        refuse("it is truncated: its metadata promises ", planes, " planes of ", first.format,
               ", but it has ", pages.size(), pages.size() == 1 ? " page in " : " pages in ",
               format_bytes(file_size));
    }
    // A slice that another program took from a stack may keep the stack's description.
    if (first.directory > first.raw_offset &&
        first.directory < first.raw_offset + count * first.raw_bytes()) {
        refuse("its metadata promises ", planes, " planes, but it has 1");
    }
    pages.resize(count, first);
    for (std::size_t i = 0; i < count; ++i) {
        pages[i].raw_offset += i * first.raw_bytes();
    }
}

void check_pages(const std::vector<Page>& pages, std::uint64_t file_size) {
    const Page& first = pages.front();
    for (std::size_t i = 0; i < pages.size(); ++i) {
        if (pages[i].format != first.format) {
            refuse("its pages differ in shape or type: page 1 is ", first.format, ", but page ",
                   i + 1, " is ", pages[i].format);
        }
    }
    const std::uint64_t ratio = first.raw_offset != 0 ? 16 : max_compression_ratio;
    if (first.raw_bytes() > (plausible_bytes + ratio * file_size) / pages.size()) {
        refuse("it promises ", pages.size(), " x ", format_bytes(first.raw_bytes()),
               " of pixels, which its ", format_bytes(file_size), " cannot hold");
    }
}

Stack inspect_file(const std::filesystem::path& path, const TiffReadOptions& options) {
    const File file(path);
    const Stamp stamp = file.stamp();
    const Directories directories(file);
    const std::vector<Page> all = inspect_pages(file, directories);
    std::vector<Page> pages = full_resolution(all);
    const Tags tags{directories, pages.front().directory};
    if (pages.front().auxiliary && tags.find(TIFFTAG_SUBIFD)) {
        refuse("its pages are only previews of an image in a sub-IFD, as in a camera's raw file");
    }
    const Clues clues{.page = pages.front(),
                      .pages = std::ssize(pages),
                      .pixel_height = tags.pixel_size(TIFFTAG_YRESOLUTION),
                      .pixel_width = tags.pixel_size(TIFFTAG_XRESOLUTION),
                      .resolution_unit = tags.resolution_unit(),
                      .file_name = path.filename().string(),
                      .series = options.series,
                      .log = options.log};
    Metadata metadata = read_metadata(tags, clues);

    const Index planes = count_planes(metadata.dimensions);
    if (!metadata.directories.empty()) {
        pages = pages_at(std::exchange(metadata.directories, {}), all);
    } else if (options.series.value_or(0) != 0) {
        refuse("it has no series ", *options.series, "; expected 0");
    } else if (planes > clues.pages) {
        add_implied_pages(pages, planes, file.size());
    } else if (planes < clues.pages) {
        // Programs that append pages leave the first description as it was.
        if (planes > 1) {
            clues.notice(text("it describes ", planes, " planes but has ", clues.pages,
                              ", so its axes are ignored"));
        }
        metadata.dimensions = {{'Q', clues.pages}};
    }
    check_pages(pages, file.size());
    return {{{path, stamp}}, std::move(pages), std::move(metadata)};
}

} // namespace

Stack open_file(const std::filesystem::path& path, const TiffReadOptions& options) {
    return naming_file("read", path, [&] { return inspect_file(path, options); });
}

} // namespace climg::io
