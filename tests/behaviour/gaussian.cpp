#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/gaussian.hpp>

using namespace climg;

TEST_CASE("a physical sigma becomes pixels on each axis") {
    const Image input = with_spacing(noise({.z = 5, .y = 6, .x = 7}, PixelType::float64),
                                     {0.5, 0.25, 0.125, Unit::um});
    const Image blurred = cpu_path().run(Gaussian{.sigma = Length(250, Unit::nm)}, input);
    CHECK(blurred.info() == input.info());
    CHECK(difference(blurred, cpu_path().run(Gaussian{.sigma = {0.5, 1, 2}}, input), 1e-10) ==
          same);
}

TEST_CASE("a sigma of zero changes nothing but the type that is asked for") {
    ON_BOTH_PATHS(context);
    const Image wide = noise({.y = 3, .x = 4}, PixelType::int64);
    CHECK(difference(context.run(Gaussian{.sigma = 0}, wide), wide) == same);
    const Image narrow = noise({.y = 3, .x = 4}, PixelType::uint16);
    CHECK(difference(context.run(Gaussian{.sigma = 0, .type = PixelType::float32}, narrow),
                     converted(narrow, PixelType::float32)) == same);
}

TEST_CASE("the widest Gaussian keeps a constant image constant") {
    ON_BOTH_PATHS(context);
    const Image flat = filled({.x = 40}, 1000.0F);
    CHECK(difference(context.run(Gaussian{.sigma = Gaussian::max_radius / 4}, flat), flat,
                     1e-5 * 1000) == same);
}
