// context.hpp, device.hpp, log.hpp and stream.hpp

#include "release/pins.hpp"

using namespace climg;

static_assert(pins::count_from_zero(DeviceKind::discrete_gpu, DeviceKind::integrated_gpu,
                                    DeviceKind::accelerator, DeviceKind::cpu,
                                    DeviceKind::reference));
static_assert(pins::count_from_zero(Precision::automatic, Precision::float32, Precision::float64));
static_assert(std::same_as<Log, std::function<void(std::string_view)>>);

namespace {

/// A user's subclasses, which override no more than they must.
struct UserSource : Source {
    Image image{{.x = 2}, PixelType::uint8};

    [[nodiscard]] const ImageInfo& info() const override { return image.info(); }
    void read(const Position& origin, const ImageView& pixels) override {
        climg::copy(image.view().crop({origin, pixels.shape()}), pixels);
    }
};

struct UserSink : Sink {
    int commits = 0;

    void open(const ImageInfo& /*info*/) override {}
    void write(const Position& /*origin*/, const ConstImageView& /*pixels*/) override {}
    void commit() override { ++commits; }
};

template <class Stream> struct WithWorkingMemory : Stream {
    [[nodiscard]] std::size_t working_memory() const override { return 1; }
};

} // namespace

TEST_CASE("A DeviceInfo keeps its members") {
    pins::members(MEMBER(int, DeviceInfo::index, -1, 1),
                  MEMBER(DeviceKind, DeviceInfo::kind, DeviceKind::reference, DeviceKind::cpu),
                  MEMBER(std::string, DeviceInfo::name, "", "a"),
                  MEMBER(std::string, DeviceInfo::platform, "", "b"),
                  MEMBER(std::string, DeviceInfo::vendor, "", "c"),
                  MEMBER(std::string, DeviceInfo::version, "", "d"),
                  MEMBER(std::string, DeviceInfo::driver, "", "e"),
                  MEMBER(int, DeviceInfo::compute_units, 0, 2),
                  MEMBER(std::size_t, DeviceInfo::memory, 0, 3),
                  MEMBER(std::size_t, DeviceInfo::largest_buffer, 0, 4),
                  MEMBER(std::size_t, DeviceInfo::local_memory, 0, 5),
                  MEMBER(std::size_t, DeviceInfo::largest_group, 0, 6),
                  MEMBER(bool, DeviceInfo::has_double, false, true),
                  MEMBER(bool, DeviceInfo::shares_memory, false, true));
    RETURNS(std::vector<DeviceInfo>, climg::devices());
    RETURNS(std::string, climg::to_string(DeviceKind::cpu));
}

TEST_CASE("The options of contexts and runs keep their members") {
    pins::members(
        MEMBER(std::string, ContextOptions::device, "", "gpu"),
        MEMBER(Precision, ContextOptions::precision, Precision::automatic, Precision::float32),
        MEMBER(std::size_t, ContextOptions::memory, 0, 1),
        MEMBER(Log, ContextOptions::log, {}, [](std::string_view) {}));
    pins::members(
        MEMBER(std::function<bool(double)>, RunOptions::progress, {}, [](double) { return true; }),
        MEMBER(std::size_t, RunOptions::memory, 0, 1),
        MEMBER(std::string, RunOptions::variant, "", "plain"));
}

TEST_CASE("Statistics keeps its members") {
    pins::members(MEMBER(std::uint64_t, Statistics::bytes_uploaded, 0, 1),
                  MEMBER(std::uint64_t, Statistics::bytes_downloaded, 0, 2),
                  MEMBER(std::uint64_t, Statistics::bytes_staged, 0, 3),
                  MEMBER(std::uint64_t, Statistics::bytes_wrapped, 0, 4),
                  MEMBER(std::uint64_t, Statistics::allocations, 0, 5),
                  MEMBER(std::uint64_t, Statistics::bytes_held, 0, 6),
                  MEMBER(std::uint64_t, Statistics::peak_bytes_held, 0, 7),
                  MEMBER(std::uint64_t, Statistics::compiles, 0, 8),
                  MEMBER(double, Statistics::compile_seconds, 0, 9),
                  MEMBER(std::uint64_t, Statistics::launches, 0, 10),
                  MEMBER(std::uint64_t, Statistics::tiles, 0, 11),
                  MEMBER(std::uint64_t, Statistics::retries, 0, 12));
}

TEST_CASE("A Context is made from nothing, a name, an index or options") {
    static_assert(std::semiregular<Context>);
    const auto open_default = []() -> Context { return {}; };
    CHECK_NOTHROW(open_default());
    CHECK(Context("reference").device().index == -1);
    CHECK(Context(std::string("reference")).device().index == -1);
    CHECK(Context(std::string_view("reference")).device().index == -1);
    CHECK(Context({.device = "reference", .memory = 1 << 20}).device().index == -1);
    CHECK_THROWS_AS(Context(1000), InvalidArgument);
}

TEST_CASE("A constant Context reports and manages its device") {
    const Context context("reference");
    RETURNS(void, context.synchronize());
    RETURNS(Allocator, context.allocator());
    RETURNS(void, context.trim());
    RETURNS(const DeviceInfo&, context.device());
    RETURNS(std::vector<std::string>, context.variants());
    RETURNS(Statistics, context.statistics());
    RETURNS(void, context.reset_statistics());
}

TEST_CASE("A Context runs on images in the host's memory") {
    const Context context("reference");
    const Image in({.x = 2}, PixelType::float32);
    Image out = in;
    const Expression sum = input(0) + input(1);
    RETURNS(Image, context.run(TopHat{}, in));
    RETURNS(Image, context.run(TopHat{}, in.view(), {.memory = 1 << 20}));
    RETURNS(void, context.run(TopHat{}, in, out));
    RETURNS(void, context.run(TopHat{}, in.view(), out.view(), {.memory = 1 << 20}));
    RETURNS(Image, context.run(sum, {in, in}));
    RETURNS(Image, context.run(sum, std::vector{in.view(), in.view()}, {.memory = 1 << 20}));
    RETURNS(void, context.run(sum, {in, in}, out));
    RETURNS(void, context.run(sum, {in, in}, out, {.memory = 1 << 20}));
}

TEST_CASE("A Context runs on resident images") {
    static_assert(std::copyable<DeviceImage>);
    const Context context("reference");
    Image host({.x = 2}, PixelType::float32);
    RETURNS(DeviceImage, context.upload(host));
    RETURNS(DeviceImage, context.upload(Image(host)));

    const DeviceImage in = context.upload(host.view());
    RETURNS(const ImageInfo&, in.info());
    RETURNS(const Shape&, in.shape());
    RETURNS(PixelType, in.type());
    RETURNS(Image, in.download());
    RETURNS(void, in.download(host));

    const Expression sum = input(0) + input(1);
    RETURNS(DeviceImage, context.run(TopHat{}, in));
    RETURNS(DeviceImage, context.run(TopHat{}, in, {.memory = 1 << 20}));
    RETURNS(DeviceImage, context.run(sum, {in, in}));
    RETURNS(DeviceImage, context.run(sum, std::vector{in, in}, {.memory = 1 << 20}));
}

TEST_CASE("A Context runs on a user's own sources and sinks") {
    const Context context("reference");
    UserSource first, second;
    UserSink sink;
    const Expression sum = input(0) + input(1);
    RETURNS(void, context.run(TopHat{}, first, sink));
    RETURNS(void, context.run(TopHat{}, first, sink, {.memory = 1 << 20}));
    RETURNS(void, context.run(sum, {first, second}, sink));
    RETURNS(void, context.run(sum, {first, second}, sink, {.memory = 1 << 20}));
    CHECK(sink.commits == 4);
}

TEST_CASE("Sources and sinks are used through their bases") {
    static_assert(std::has_virtual_destructor_v<Source> && std::has_virtual_destructor_v<Sink>);
    const std::unique_ptr<Source> source = std::make_unique<WithWorkingMemory<UserSource>>();
    const std::unique_ptr<Sink> sink = std::make_unique<WithWorkingMemory<UserSink>>();
    Image image(source->info());
    RETURNS(const ImageInfo&, source->info());
    RETURNS(void, source->read({}, image));
    RETURNS(std::size_t, source->working_memory());
    RETURNS(void, sink->open(image.info()));
    RETURNS(void, sink->write({}, image));
    RETURNS(void, sink->commit());
    RETURNS(std::size_t, sink->working_memory());
    CHECK(UserSource().working_memory() == 0);
    CHECK(UserSink().working_memory() == 0);
}
