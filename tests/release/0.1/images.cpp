// image.hpp

#include "release/pins.hpp"

using namespace climg;

static_assert(std::same_as<Allocator, std::function<std::shared_ptr<void>(std::size_t)>>);
static_assert(std::same_as<ImageView, BasicImageView<std::byte>>);
static_assert(std::same_as<ConstImageView, BasicImageView<const std::byte>>);
static_assert(std::same_as<ImageView::Pointer, void*>);
static_assert(std::same_as<ConstImageView::Pointer, const void*>);

TEST_CASE("An ImageInfo keeps its members") {
    pins::members(MEMBER(Shape, ImageInfo::shape, {}, {.x = 2}),
                  MEMBER(PixelType, ImageInfo::type, PixelType::uint8, PixelType::int16),
                  MEMBER(Spacing, ImageInfo::spacing, {}, {.x = 2}),
                  MEMBER(std::vector<std::string>, ImageInfo::channel_names, {}, {"DAPI"}),
                  MEMBER(bool, ImageInfo::rgb, false, true));
    const ImageInfo info{.shape = {}, .type = {}, .spacing = {}, .channel_names = {}, .rgb = false};
    RETURNS(std::size_t, info.bytes());
    RETURNS(bool, info == ImageInfo{});
}

TEMPLATE_TEST_CASE("A view is made from a pointer in braces", "", std::byte, const std::byte) {
    using View = BasicImageView<TestType>;
    static_assert(std::copyable<View>);
    std::conditional_t<std::is_const_v<TestType>, const float, float> pixels[2]{};
    const typename View::Pointer untyped = pixels;
    const ImageInfo info{.shape = {.x = 2}, .type = PixelType::float32};
    const Strides strides{.x = sizeof(float)};

    for (const View& view : std::vector<View>{{untyped, info},
                                              {untyped, info, strides},
                                              {pixels, info.shape},
                                              {pixels, info.shape, strides}}) {
        CHECK(view.info() == info);
        RETURNS(const ImageInfo&, view.info());
        RETURNS(const Shape&, view.shape());
        RETURNS(PixelType, view.type());
        RETURNS(const Strides&, view.strides());
        RETURNS(TestType*, view.data());
        RETURNS(TestType*, view.data({.x = 1}));
        RETURNS(View, view.crop({.origin = {.x = 1}}));
    }
}

TEST_CASE("An Image is made with or without an allocator") {
    const ImageInfo info{.shape = {.x = 2}};
    const Allocator heap;
    const Image image = {info.shape, info.type};
    CHECK(image.info() == info);
    CHECK(Image(info.shape, info.type, heap).info() == info);
    CHECK(Image(info).info() == info);
    CHECK(Image(info, heap).info() == info);
    CHECK(Image(image.view()).info() == info);
    CHECK(Image(image.view(), heap).info() == info);
    RETURNS(Image, Image::uninitialized(info));
    RETURNS(Image, Image::uninitialized(info, heap));
}

TEST_CASE("An Image is a value") {
    static_assert(std::is_nothrow_move_constructible_v<Image>);
    static_assert(std::is_nothrow_move_assignable_v<Image>);
    Image original({.x = 2}, PixelType::uint8);
    Image copied = original;
    Image assigned = {};
    CHECK(assigned.empty());
    RETURNS(Image&, assigned = copied);
    RETURNS(Image&, assigned = Image(std::move(copied)));
    CHECK(assigned.bytes().data() != original.bytes().data());
}

TEST_CASE("A constant Image gives constant pixels") {
    const Image image({.x = 2}, PixelType::float32);
    RETURNS(bool, image.empty());
    RETURNS(const ImageInfo&, image.info());
    RETURNS(const Shape&, image.shape());
    RETURNS(PixelType, image.type());
    RETURNS(const Spacing&, image.spacing());
    RETURNS(std::span<const std::byte>, image.bytes());
    RETURNS(std::span<const float>, image.pixels<float>());
    RETURNS(ConstImageView, image.view());
}

TEST_CASE("A writable Image gives writable pixels") {
    Image image({.x = 2}, PixelType::float32);
    RETURNS(void, image.set_spacing({.x = 2}));
    RETURNS(void, image.set_info({.shape = {.y = 2}, .type = PixelType::float32}));
    RETURNS(std::span<std::byte>, image.bytes());
    RETURNS(std::span<float>, image.pixels<float>());
    RETURNS(ImageView, image.view());
}

TEST_CASE("Images and writable views convert to views") {
    const Shape shape{.x = 2};
    Image from(shape, PixelType::uint8), to(shape, PixelType::float32);
    RETURNS(void, climg::copy(from, to));
    RETURNS(void, climg::copy(std::as_const(from), to));
    RETURNS(void, climg::copy(Image(shape, PixelType::uint8), to));
    RETURNS(void, climg::copy(from.view(), to.view()));
}
