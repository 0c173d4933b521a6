#include "fuzz/targets.hpp"

#include <climg/error.hpp>

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const name = std::getenv("CLIMG_FUZZ_TARGET");
    static const FuzzTarget target = fuzz_targets().at(name != nullptr ? name : "tiff");
    try {
        target({reinterpret_cast<const char*>(data), size});
    } catch (const climg::Error& error) {
        if (std::string_view(error.what()).find('\n') != std::string_view::npos) {
            std::abort(); // A refusal is one line.
        }
    }
    return 0;
}
