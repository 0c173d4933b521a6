#include "engine/temporary_image.hpp"

#include "core/grid.hpp"
#include "core/views.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

namespace climg::engine {
namespace {

namespace fs = std::filesystem;

fs::path temporary_folder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

template <class Work> auto naming_folder(const Work& work) {
    try {
        return naming_file("keep an image in the temporary folder", temporary_folder(), work);
    } catch (const FileError& error) {
        refuse(error.what(), "; set TMPDIR to another folder, or allow more memory");
    }
}

File unnamed_file(std::size_t bytes) {
    std::string name = (temporary_folder() / "climg-XXXXXX").string();
    File file(::mkostemp(name.data(), O_CLOEXEC));
    fs::remove(name);
    require_room(temporary_folder(), bytes);
    file.resize(bytes);
    return file;
}

/// Calls `move(offset, bytes)` for each stretch of a view that is in one piece both in memory and
/// in the file. Rows are contiguous in every view that the engine makes.
template <class View, class Move>
void for_each_stretch(const ImageInfo& whole, const Position& origin, const View& pixels,
                      Move move) {
    const Strides strides = dense_strides(whole.shape, whole.type);
    Index length = 1;
    for (const Axis axis : innermost_first) {
        const Index extent = pixels.shape()[axis];
        if (extent > 1 && pixels.strides()[axis] != strides[axis]) {
            break;
        }
        length *= extent;
        if (extent < whole.shape[axis]) {
            break;
        }
    }
    naming_folder([&] {
        for_each_contiguous({.shape = pixels.shape()}, length, [&](const Region& stretch) {
            Index offset = 0;
            for (const Axis axis : all_axes) {
                offset += (origin[axis] + stretch.origin[axis]) * strides[axis];
            }
            move(static_cast<std::uint64_t>(offset),
                 std::span(pixels.data(stretch.origin),
                           static_cast<std::size_t>(length * strides.x)));
        });
    });
}

} // namespace

TemporaryImage::TemporaryImage(ImageInfo info)
    : info_(std::move(info)), file_(naming_folder([&] { return unnamed_file(info_.bytes()); })) {}

void TemporaryImage::read(const Position& origin, const ImageView& pixels) {
    for_each_stretch(info_, origin, pixels,
                     [&](std::uint64_t offset, auto bytes) { file_.read(offset, bytes); });
}

void TemporaryImage::write(const Position& origin, const ConstImageView& pixels) {
    for_each_stretch(info_, origin, pixels,
                     [&](std::uint64_t offset, auto bytes) { file_.write(offset, bytes); });
}

} // namespace climg::engine
