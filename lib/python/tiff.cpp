#include "core/grid.hpp"
#include "python/interpreter.hpp"
#include "python/stored.hpp"

#include <climg/tiff.hpp>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

// TIFF files, for _tiff.py. A build without libtiff has no_tiff.cpp instead.

namespace climg::python {
namespace {

using namespace nb::literals;

/// Calls `visit` for each part of a source, and reports after each.
template <class Visit>
void in_parts(const Source& source, const RunOptions& options, const Visit& visit) {
    constexpr Index pixels = Index{1} << 22;
    const Shape& whole = source.info().shape;
    Index done = 0;
    for_each_batch({whole, source.block()}, {.shape = whole}, pixels, [&](const Region& part) {
        visit(part);
        done += part.shape.pixels();
        if (!options.progress(static_cast<double>(done) / static_cast<double>(whole.pixels()))) {
            throw Cancelled("the interpreter has exited");
        }
    });
}

class TiffReader {
public:
    TiffReader(const std::filesystem::path& path, const std::string& axes,
               std::optional<Index> series)
        : source_(path, {.axes = axes, .series = series, .log = [this](std::string_view notice) {
                             notices_.emplace_back(notice);
                         }}) {}
    TiffReader(const TiffReader&) = delete;
    TiffReader& operator=(const TiffReader&) = delete;

    [[nodiscard]] ImageInfo info() const { return source_.info(); }

    void read_into(nb::handle array, const Places& places, nb::handle progress) {
        const Pixels pixels(array, places, true);
        const auto read = [&](const Region& part) {
            source_.read(part.origin, pixels.view().crop(part));
        };
        interruptibly([&](const RunOptions& options) { in_parts(source_, options, read); },
                      progress);
    }

    [[nodiscard]] std::vector<nb::str> notices() const {
        std::vector<nb::str> texts(notices_.size());
        std::transform(notices_.begin(), notices_.end(), texts.begin(), to_text);
        return texts;
    }

private:
    std::vector<std::string> notices_;
    TiffSource source_;
};

class TiffWriter {
public:
    TiffWriter(const std::filesystem::path& path, const ImageInfo& info,
               TiffCompression compression, bool overwrite)
        : sink_(std::in_place, path,
                TiffWriteOptions{.compression = compression,
                                 .overwrite = overwrite,
                                 .progress = [this](double done) { return report_(done); }}) {
        sink_->open(info);
    }
    TiffWriter(const TiffWriter&) = delete;
    TiffWriter& operator=(const TiffWriter&) = delete;

    void write(const Five& origin, nb::handle stored, nb::handle placement, nb::handle progress) {
        const auto source = stored_source(stored, placement, {}, std::size_t{1} << 30);
        const auto pass_on = [&](const Region& part) {
            Image pixels = Image::uninitialized({.shape = part.shape, .type = source->info().type});
            source->read(part.origin, pixels);
            sink_.value().write(from_five<Position>(origin) + part.origin, pixels);
        };
        interruptibly([&](const RunOptions& options) { in_parts(*source, options, pass_on); },
                      progress);
    }

    void commit(nb::handle progress) {
        interruptibly(
            [&](const RunOptions& options) {
                report_ = options.progress;
                sink_.value().commit();
            },
            progress);
    }

    /// Removes what is not committed at once, where a traceback would keep it for a long time.
    void close() { sink_.reset(); }

private:
    std::function<bool(double)> report_;
    std::optional<TiffSink> sink_;
};

} // namespace

void bind_tiff(nb::module_& module) {
    using Path = const std::filesystem::path&;
    using WithoutGil = nb::call_guard<Released>;
    nb::class_<TiffReader>(module, "TiffReader")
        .def(nb::init<Path, const std::string&, std::optional<Index>>(), "path"_a, "axes"_a,
             "series"_a.none(), WithoutGil())
        .def_prop_ro("info", &TiffReader::info)
        .def_prop_ro("notices", &TiffReader::notices)
        .def("read_into", &TiffReader::read_into, "array"_a, "places"_a, "progress"_a.none());

    nb::enum_<TiffCompression>(module, "TiffCompression")
        .value("NONE", TiffCompression::none)
        .value("DEFLATE", TiffCompression::deflate)
        .value("LZW", TiffCompression::lzw)
        .value("ZSTD", TiffCompression::zstd);
    nb::class_<TiffWriter>(module, "TiffWriter")
        .def(nb::init<Path, const ImageInfo&, TiffCompression, bool>(), WithoutGil())
        .def("write", &TiffWriter::write, "origin"_a, "stored"_a, "placement"_a,
             "progress"_a.none())
        .def("commit", &TiffWriter::commit, "progress"_a.none())
        .def("close", &TiffWriter::close);
}

} // namespace climg::python
