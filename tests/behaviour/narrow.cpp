#include "support/contexts.hpp"
#include "support/images.hpp"

#include <climg/climg.hpp>

using namespace climg;

TEST_CASE("a narrow image gives the CPU path's answer, whichever axis is the long one") {
    const Shape shape = GENERATE(Shape{.y = 700, .x = 1}, Shape{.z = 3, .y = 300, .x = 2},
                                 Shape{.c = 2, .z = 400, .y = 3, .x = 5});
    const Image image = noise(shape, PixelType::uint16);
    const Image lopsided =
        image_of<std::uint8_t>({.z = 2, .y = 2, .x = 3}, {1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0});
    for (const Operation& operation : std::vector<Operation>{
             TopHat{.footprint = box_of_size({2, 9, 4}), .origin = {0, 2, -1}},
             Closing{.footprint = ball({3, 2, 1})}, Gradient{.footprint = mask(lopsided)}}) {
        CHECK(difference(device().run(operation, image), cpu_path().run(operation, image)) == same);
    }
    for (const Operation& operation :
         std::vector<Operation>{Gaussian{.sigma = {1, 2, 3}}, Zoom{.factor = {1.0, 1.5, 2.0}},
                                Zoom{.factor = {0.9, 0.9, 1.0}},
                                Rotate{.degrees = 0.3, .crop = true, .border = Border::reflect}}) {
        CHECK(difference(device().run(operation, image), cpu_path().run(operation, image), 1) ==
              same);
    }
}
