// tiff.hpp

#include "release/pins.hpp"
#include "support/scratch.hpp"

using namespace climg;

static_assert(pins::count_from_zero(TiffCompression::none, TiffCompression::deflate,
                                    TiffCompression::lzw, TiffCompression::zstd));

TEST_CASE("The options for TIFF files keep their members") {
    pins::members(MEMBER(std::string, TiffReadOptions::axes, "", "TYX"),
                  MEMBER(PerAxis<Length>, TiffReadOptions::spacing, {}, 2),
                  MEMBER(std::optional<Index>, TiffReadOptions::series, {}, 1),
                  MEMBER(std::size_t, TiffReadOptions::memory, 16 << 20, 3),
                  MEMBER(Log, TiffReadOptions::log, {}, [](std::string_view) {}));
    pins::members(MEMBER(TiffCompression, TiffWriteOptions::compression, TiffCompression::none,
                         TiffCompression::lzw),
                  MEMBER(bool, TiffWriteOptions::overwrite, true, false),
                  MEMBER(std::size_t, TiffWriteOptions::memory, 16 << 20, 3),
                  MEMBER(std::function<bool(double)>, TiffWriteOptions::progress, {},
                         [](double) { return true; }));
}

TEST_CASE("A whole file is written and read, with or without options and an allocator") {
    const ScratchFolder folder;
    const std::filesystem::path path = folder / "image.tif";
    const Image image({.y = 2, .x = 3}, PixelType::uint8);
    const Allocator allocator = Context("reference").allocator();
    RETURNS(void, climg::write_tiff(path, image));
    RETURNS(void, climg::write_tiff(path.c_str(), image, {.compression = TiffCompression::lzw}));
    RETURNS(Image, climg::read_tiff(path));
    RETURNS(Image, climg::read_tiff(path.string(), {}));
    RETURNS(Image, climg::read_tiff(path, {.axes = "YX"}));
    RETURNS(Image, climg::read_tiff(path, {.axes = "YX"}, allocator));
    RETURNS(Image, climg::read_tiff(path, allocator));
}

TEST_CASE("A file is written and read through a movable sink and source") {
    static_assert(std::derived_from<TiffSink, Sink> && std::derived_from<TiffSource, Source>);
    static_assert(std::is_nothrow_move_constructible_v<TiffSink>);
    static_assert(std::is_nothrow_move_assignable_v<TiffSink>);
    static_assert(std::is_nothrow_move_constructible_v<TiffSource>);
    static_assert(std::is_nothrow_move_assignable_v<TiffSource>);
    const ScratchFolder folder;
    const std::filesystem::path path = folder / "image.tif";
    Image image({.y = 2, .x = 3}, PixelType::uint8);

    TiffSink first_sink(folder / "abandoned.tif");
    TiffSink sink = std::move(first_sink);
    RETURNS(TiffSink&, sink = TiffSink(path, {.overwrite = false}));
    RETURNS(void, sink.open(image.info()));
    RETURNS(std::size_t, std::as_const(sink).working_memory());
    RETURNS(void, sink.write({}, image));
    RETURNS(void, sink.commit());

    TiffSource first_source(path);
    TiffSource source = std::move(first_source);
    RETURNS(TiffSource&, source = TiffSource(path, {.axes = "YX"}));
    RETURNS(const ImageInfo&, std::as_const(source).info());
    RETURNS(std::size_t, std::as_const(source).working_memory());
    RETURNS(bool, std::as_const(source).z_is_assumed());
    RETURNS(void, source.read({}, image));
}
