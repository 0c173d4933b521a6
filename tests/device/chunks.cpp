// A GPU with memory of its own gets a tile in small pieces, and one without doubles converts it in
// small pieces. Neither may cut across the chunks of a source or sink.

#include "device/machine.hpp"
#include "support/streams.hpp"

using namespace climg;

TEST_CASE("each chunk is read and written once on the way to and from a device") {
    const Simulation simulation(GENERATE(layer::m1(), layer::discrete()));
    const Context context = new_device();
    const Shape chunk{.z = 8, .y = 64, .x = 64};
    const Image image =
        sample({.z = 16, .y = 256, .x = 256}, GENERATE(PixelType::uint16, PixelType::float64));
    const Operation operation = GENERATE(as<Operation>(), Flip{}, Crop{.z = Slice{.step = 2}});
    CountingSource source(image, chunk);
    ChunkedSink sink(chunk);
    context.run(operation, source, sink);
    CHECK(source.times_decoded() == 1);
    CHECK(sink.times_encoded() == 1);
    CHECK(difference(sink.image, context.run(operation, image)) == "exact");
}
