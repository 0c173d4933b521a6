#pragma once

#include "device/program.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace climg::device {

/// Steps that change each pixel by itself, as code for the kernel before them to run on its
/// results: see cl_kernels/common/ending.cl.
class Ending {
public:
    using Numbers = std::array<std::uint64_t, 8>;

    /// One of those steps. Its numbers are arguments, so that other values need no compiling.
    struct Link {
        PixelType type = {}; ///< Of its result.
        std::vector<std::uint64_t> numbers = {};
        std::string identity = {}; ///< As for Program::generate().
        /// Statements that declare `result`, from the pixel `made`. Its own numbers are the
        /// elements of the ulong8 `numbers`, from `first` on.
        std::function<std::string(std::size_t first)> write = {};
    };

    /// Adds a step, unless there is no room for its numbers.
    [[nodiscard]] bool try_append(const Link& link);

    [[nodiscard]] const Numbers& numbers() const { return numbers_; }
    [[nodiscard]] Program added_to(Program program) const;

private:
    std::vector<Link> links_;
    Numbers numbers_ = {};
    std::size_t count_ = 0;
};

} // namespace climg::device
