#include <climg/climg.hpp>

#include <iostream>

namespace {

bool refuses_a_negative_radius(const climg::Context& context, const climg::Image& image) {
    try {
        return context.run(climg::TopHat{.footprint = climg::ball(-1)}, image).empty();
    } catch (const climg::InvalidArgument&) {
        return true;
    }
}

} // namespace

int main() {
    const climg::Context context("cpu");
    climg::Image image({.y = 8, .x = 8}, climg::PixelType::uint16);
    image.pixels<std::uint16_t>()[3 * 8 + 3] = 7;
#ifndef WITHOUT_TIFF
    climg::write_tiff("application.tif", image);
    image = climg::read_tiff("application.tif");
#endif
    const climg::Image result =
        context.run(climg::Maximum{.footprint = climg::box(1)} | climg::Shift{.by = {0, 2}}, image);
    const auto pixels = result.pixels<std::uint16_t>();
    const bool right = pixels[2 * 8 + 6] == 7 && pixels[2 * 8 + 3] == 0 &&
                       refuses_a_negative_radius(context, image);
    std::cout << (right ? "right" : "wrong") << " on " << context.device().name << '\n';
    return right ? 0 : 1;
}
