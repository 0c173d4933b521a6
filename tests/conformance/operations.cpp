// CLIMG_DEVICE picks the device, CLIMG_TEST_EFFORT is small, normal or full, and
// `test_conformance "*device*" -c tophat` checks one operation.

#include "common/conformance.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

#include <utility>

using namespace climg;

namespace {

apps::Effort effort() {
    const char* word = std::getenv("CLIMG_TEST_EFFORT");
    return word == nullptr ? apps::Effort::normal : apps::parse_effort(word);
}

void check_every_operation(const Context& context, const apps::ConformanceOptions& options) {
    for (const ops::Entry& entry : ops::registry()) {
        DYNAMIC_SECTION(entry.name) {
            const std::vector<apps::Case> cases = apps::make_cases(entry, options.effort);
            REQUIRE_FALSE(cases.empty());
            apps::ConformanceResult result;
            for (const apps::Case& checked : cases) {
                apps::check_case(context, entry, checked, options, result);
                for (const std::string& failure : std::exchange(result.failures, {})) {
                    FAIL_CHECK(failure);
                }
            }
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
