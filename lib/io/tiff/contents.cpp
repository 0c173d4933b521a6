#include "io/tiff/contents.hpp"

#include "io/tiff/libtiff.hpp"
#include "io/tiff/limits.hpp"

namespace climg::io {

Contents inspect_contents(const std::filesystem::path& path, const File& file,
                          const Directories& directories) {
    const Stamp stamp = file.stamp();
    const auto repairs = std::make_shared<const Repairs>(repairs_for(directories, stamp.size));
    Libtiff tiff(file, *repairs);
    std::vector<Page> pages;
    for (std::size_t i = 0; i < directories.offsets().size(); ++i) {
        tiff.require(i == 0 || TIFFReadDirectory(tiff.get()) != 0,
                     text("page ", i + 1, " is damaged"));
        pages.push_back(inspect_page(tiff, stamp.size));
        // Pages that all point at one huge tag would make opening quadratic.
        if (tiff.bytes_read() > 16 * stamp.size + plausible_bytes) {
            refuse("it is damaged: its pages claim ", format_bytes(tiff.bytes_read()),
                   " of tags in a file of ", format_bytes(stamp.size));
        }
    }
    return {{path, stamp, repairs}, std::move(pages)};
}

} // namespace climg::io
