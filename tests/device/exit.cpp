// A program that ends while its context and images are alive, work is still queued, and the
// compiler is busy in the background. Several drivers crash when OpenCL objects are released after
// their own destructors have run.

#include <climg/climg.hpp>

#include <optional>

namespace {

// Made before the driver is loaded, and so destroyed after it has shut down.
std::optional<climg::Context> context;
std::optional<climg::DeviceImage> resident;
climg::Image pooled;

} // namespace

int main() try {
    context.emplace();
    pooled =
        climg::Image({.z = 3, .y = 64, .x = 128}, climg::PixelType::uint16, context->allocator());
    for (const double radius : {2, 3, 4}) {
        const climg::TopHat filter{.footprint = climg::ball({radius, radius})};
        resident = context->run(filter, context->upload(pooled));
    }
    return context->device().kind == climg::DeviceKind::reference ? 1 : 0;
} catch (const std::exception&) {
    return 1;
}
