#include "fuzz/targets.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

#include <climg/error.hpp>

TEST_CASE("each fuzz target accepts its seeds, and refuses those named bad-*") {
    for (const auto& [name, target] : fuzz_targets()) {
        for (const auto& seed : std::filesystem::directory_iterator(CLIMG_SEEDS "/" + name)) {
            INFO(seed.path().string());
            const std::string input = read_file(seed.path());
            if (seed.path().filename().string().starts_with("bad-")) {
                CHECK_THROWS_AS(target(input), climg::Error);
            } else {
                CHECK_NOTHROW(target(input));
            }
        }
    }
}
