// CLIMG_DEVICE picks the device, CLIMG_TEST_EFFORT is small, normal or full, and
// `test_conformance "*device*" -c tophat` checks one operation.

#include "common/conformance.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace climg;

namespace {

apps::Effort effort() {
    const char* word = std::getenv("CLIMG_TEST_EFFORT");
    return word == nullptr ? apps::Effort::normal : apps::parse_effort(word);
}

void check_every_operation(const Context& context, const apps::ConformanceOptions& options) {
    for (const ops::Entry& entry : ops::registry()) {
        DYNAMIC_SECTION(entry.name) {
            const auto result = apps::check_conformance(context, entry, options);
            for (const std::string& failure : result.failures) {
                FAIL_CHECK(failure);
            }
            CHECK(result.comparisons > result.cases);
            if (options.effort != apps::Effort::small) {
                CHECK(result.tiled_cases > 0);
            }
        }
    }
}

} // namespace

TEST_CASE("every operation conforms on the device") {
    check_every_operation(device(), {.effort = effort()});
}

TEST_CASE("every operation conforms on the CPU path") {
    check_every_operation(cpu_path(), {.effort = effort()});
}

TEST_CASE("every operation conforms when it must do without doubles", "[.float]") {
    check_every_operation(new_device({.precision = Precision::float32}),
                          {.effort = effort(), .force_float = true});
}
