// What is copied, allocated and compiled: by Statistics, and by the layer's own count.

#include "device/machine.hpp"

using namespace climg;

namespace {

struct Cost {
    Statistics counted;
    layer::Traffic seen;
};

Cost cost_of(const Context& context, const std::function<void()>& work) {
    context.synchronize();
    context.reset_statistics();
    layer::take_traffic();
    work();
    return {context.statistics(), layer::take_traffic()};
}

std::uint64_t bytes_copied(const Cost& cost) {
    return cost.counted.bytes_uploaded + cost.counted.bytes_downloaded + cost.seen.bytes_written +
           cost.seen.bytes_read;
}

/// A context that has compiled the filter, and uploaded whatever tables it needs.
Context warm_context() {
    Context context = new_device();
    const Image input = sample();
    static_cast<void>(context.run(filter, input));
    return context;
}

constexpr Shape large{.z = 4, .y = 1024, .x = 1024};

} // namespace

TEST_CASE("where memory is shared, the allocator's images are never copied") {
    const Simulation simulation(layer::m1());
    const Context context = warm_context();
    const Image original = sample();
    Image input(original.view(), context.allocator());
    Image output;

    SECTION("host to host") {
        const Cost cost = cost_of(context, [&] { output = context.run(filter, input); });
        CHECK(bytes_copied(cost) == 0);
        CHECK(cost.counted.bytes_wrapped == 0);
    }
    SECTION("adopted by the device") {
        std::optional<DeviceImage> resident;
        CHECK(bytes_copied(
                  cost_of(context, [&] { resident = context.upload(std::move(input)); })) == 0);
        output = context.run(filter, resident.value()).download();
    }
    CHECK(difference(output, on_cpu_path(filter, original)) == "exact");
}

TEST_CASE("where memory is shared, other aligned images are wrapped") {
    const Simulation simulation(layer::m1());
    const Context context = warm_context();
    const Image input = sample(large);
    Image output(input.info());
    const Cost cost = cost_of(context, [&] { context.run(filter, input, output); });
    CHECK(bytes_copied(cost) == 0);
    CHECK(cost.counted.bytes_wrapped == 2 * input.info().bytes());
    CHECK(difference(output, on_cpu_path(filter, input)) == "exact");
}

TEST_CASE("only memory that the driver can use where it lies is wrapped") {
    layer::Profile profile = layer::m1();
    profile.vendor = GENERATE("Apple", "Intel");
    const Simulation simulation(profile);
    const Context context = warm_context();
    const Index skipped = GENERATE(0, 64, 4096, 16384);
    const Shape shape =
        GENERATE(Shape{.y = 64, .x = 128}, Shape{.y = 33, .x = 32}, Shape{.y = 33, .x = 17});
    CAPTURE(profile.vendor, skipped, to_string(shape));

    const Image original = sample(shape);
    std::array<Image, 2> room{sample(large), sample(large)};
    const ImageView input(room[0].bytes().data() + skipped, original.info());
    const ImageView output(room[1].bytes().data() + skipped, original.info());
    copy(original, input);
    const Cost cost = cost_of(context, [&] { context.run(filter, input, output); });
    CHECK(cost.seen.wraps_copied == 0);
    const bool aligned = skipped % (profile.is_apple() ? 16384 : 4096) == 0;
    CHECK((cost.counted.bytes_uploaded == 0) == aligned);
    CHECK(difference(Image(output), on_cpu_path(filter, original)) == "exact");
}

TEST_CASE("the allocator's images stay where they are, although the driver's mappings move") {
    const Simulation simulation(layer::copying());
    const Context context = new_device();
    Image input(sample().view(), context.allocator());
    Image output(input.info(), context.allocator());
    for (std::uint16_t& changed : input.pixels<std::uint16_t>().first(3)) {
        changed = 65535;
        const Image expected = on_cpu_path(filter, input);
        context.run(filter, input, output);
        CHECK(difference(output, expected) == "exact");
    }
    CHECK(context.statistics().retries == 0);
    CHECK(context.statistics().bytes_uploaded == 0);
}

TEST_CASE("lending a part of an image loses nothing that the host writes to the rest") {
    const Simulation simulation(layer::copying());
    const Context context = new_device();
    Image image(sample({.z = 2, .y = 64, .x = 128}).view(), context.allocator());
    const ImageView input = image.view().crop({{}, {.y = 64, .x = 128}});
    // Rows that run backwards cannot be lent, so the host writes them.
    const ImageView output =
        apps::reversed(image.view().crop({{.z = 1}, {.y = 64, .x = 128}}), Axis::x);
    context.run(filter, input, output);
    CHECK(difference(Image(output), on_cpu_path(filter, Image(input))) == "exact");
}

TEST_CASE("idle memory stays within the budget") {
    const layer::Profile profile = GENERATE(layer::m1(), layer::discrete());
    const Simulation simulation(profile);
    constexpr std::size_t budget = std::size_t{1} << 20;
    const Context context = new_device({.memory = budget});
    // A discrete GPU has the whole budget on each side.
    const std::size_t allowed = (profile.shares_memory ? 1 : 2) * budget;
    const bool all_at_once = GENERATE(false, true);
    std::vector<Image> results;
    std::vector<DeviceImage> residents;
    for (Index rows = 100; rows < 500; rows += 20) {
        const Image input = sample({.y = rows, .x = 256});
        results.push_back(context.run(filter, input));
        residents.push_back(context.upload(input));
        if (!all_at_once) {
            results.clear();
            residents.clear();
            CHECK(context.statistics().bytes_held <= allowed);
        }
    }
    results.clear();
    residents.clear();
    CHECK(context.statistics().bytes_held <= allowed);
    CHECK(context.statistics().bytes_held > 0);
}

TEST_CASE("a discrete GPU copies each byte once, and stages only what is not pinned") {
    const Simulation simulation(layer::discrete());
    const Context context = warm_context();
    const bool pinned = GENERATE(true, false);
    const Allocator allocator = pinned ? context.allocator() : Allocator();
    const Image original = sample(large);
    const Image input(original.view(), allocator);
    Image output(input.info(), allocator);
    const std::size_t bytes = input.info().bytes();

    const Cost cost = cost_of(context, [&] { context.run(filter, input, output); });
    CHECK(cost.counted.bytes_uploaded == bytes);
    CHECK(cost.counted.bytes_downloaded == bytes);
    CHECK(cost.counted.bytes_staged == (pinned ? 0 : 2 * bytes));
    CHECK(cost.seen.bytes_written == bytes);
    CHECK(cost.seen.bytes_read == bytes);
    CHECK(difference(output, on_cpu_path(filter, input)) == "exact");
}

TEST_CASE("a thousand warm calls allocate and compile nothing") {
    const Simulation simulation(GENERATE(layer::m1(), layer::discrete()));
    const Context context = warm_context();
    const Image input = sample({.y = 16, .x = 32});
    const DeviceImage resident = context.upload(input);
    const auto calls = [&](int count) {
        for (int i = 0; i < count; ++i) {
            static_cast<void>(context.run(filter, input));
            static_cast<void>(context.run(filter, resident));
        }
        context.synchronize();
    };
    calls(2);
    const std::size_t objects = layer::alive().size();
    const Cost cost = cost_of(context, [&] { calls(500); });
    CHECK(cost.counted.allocations + cost.seen.allocations == 0);
    CHECK(cost.counted.compiles + cost.seen.builds == 0);
    CHECK(cost.counted.launches == cost.seen.launches);
    CHECK(layer::alive().size() == objects);
}

TEST_CASE("a new shape compiles nothing") {
    const Simulation simulation(layer::m1());
    const Context context = new_device();
    const Operation operation = filter | Rotate{.degrees = 30};
    const auto compiles = [&](const Shape& shape) {
        const Image input = sample(shape);
        const Cost cost =
            cost_of(context, [&] { static_cast<void>(context.run(operation, input)); });
        CHECK(cost.counted.compiles == cost.seen.builds);
        return cost.counted.compiles;
    };
    CHECK(compiles({.z = 3, .y = 64, .x = 128}) > 0);
    CHECK(compiles({.z = 2, .y = 33, .x = 17}) == 0);
    CHECK(compiles({.t = 2, .z = 5, .y = 301, .x = 259}) == 0);
}

TEST_CASE("work on resident images never waits") {
    const Simulation simulation(GENERATE(layer::m1(), layer::discrete()));
    const Context context = warm_context();
    const Image input = sample();
    const DeviceImage resident = context.upload(input);
    const Cost cost = cost_of(context, [&] {
        static_cast<void>(context.run(filter | filter, context.run(filter, resident)));
    });
    CHECK(cost.seen.launches >= 3);
    CHECK(cost.seen.waits == 0);
    CHECK(bytes_copied(cost) == 0);
}

TEST_CASE("a top-hat holds at most input, output and two more images") {
    const Simulation simulation(layer::discrete());
    const Context context = new_device();
    const Image input = sample({.z = 16, .y = 256, .x = 256});
    const DeviceImage resident = context.upload(input);
    context.trim();
    const Cost cost = cost_of(
        context, [&] { static_cast<void>(context.run(TopHat{.footprint = box(2)}, resident)); });
    CHECK(cost.seen.peak_bytes <= 4 * input.info().bytes());
    CHECK(cost.counted.peak_bytes_held == cost.seen.peak_bytes);
}

TEST_CASE("an image beyond the largest buffer is tiled, but cannot be resident") {
    layer::Profile profile = GENERATE(layer::m1(), layer::discrete());
    profile.largest_buffer = std::size_t{1} << 18;
    const Simulation simulation(profile);
    const Context context = new_device();
    const Image original = sample({.y = 600, .x = 700});
    const Image input(original.view(), context.allocator());
    CHECK(difference(context.run(filter, input), on_cpu_path(filter, input)) == "exact");
    CHECK(context.statistics().tiles >= 4);
    CHECK_THROWS_AS(context.upload(input), OutOfMemory);
    CHECK_THROWS_WITH(context.upload(input), contains("run"));
}

TEST_CASE("a run stays within its memory budget") {
    const layer::Profile profile = GENERATE(layer::m1(), layer::discrete());
    const Simulation simulation(profile);
    constexpr std::size_t budget = std::size_t{1} << 19;
    const Context context = new_device({.memory = budget});
    const Image input = sample({.z = 2, .y = 600, .x = 700});
    Image output(input.info());
    const Cost cost = cost_of(context, [&] { context.run(filter | filter, input, output); });
    // The layer adds pinned host buffers to the device's, and each side has the whole budget.
    CHECK(cost.seen.peak_bytes <= (profile.shares_memory ? 1 : 2) * budget);
    CHECK(difference(output, on_cpu_path(filter | filter, input)) == "exact");
}

TEST_CASE("images outlive their context") {
    const Simulation simulation(GENERATE(layer::m1(), layer::discrete()));
    const Image input = sample();
    const Image expected = on_cpu_path(filter, input);
    const Image pooled = new_device().run(filter, input);
    const DeviceImage resident = [&] {
        const Context context = new_device();
        return context.run(filter, context.upload(input));
    }();
    CHECK(difference(pooled, expected) == "exact");
    CHECK(difference(resident.download(), expected) == "exact");
}
