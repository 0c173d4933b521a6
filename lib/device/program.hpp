#pragma once

#include "core/text.hpp"
#include "device/tuning.hpp"

#include <climg/pixel.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace climg::device {

/// OpenCL C's name for a pixel type, such as "ushort".
std::string_view type_name(PixelType type);

/// Says what to compile: a file of cl_kernels/ and the macros that it expects. Building one is
/// cheap, and a device compiles each only once. No user's text ever goes into one.
class Program {
public:
    /// Defines GROUP and LANES, as cl_kernels/common/base.cl expects. `file` is a literal.
    Program(const char* file, int group, int lanes = 1);

    template <class Value> Program& define(std::string_view name, const Value& value) {
        append_text(macros_, "#define ", name, ' ', value, '\n');
        return *this;
    }

    /// Defines NAME as the type, and NAME_BITS, NAME_IS_FLOAT and NAME_IS_SIGNED.
    Program& define(std::string_view name, PixelType type);

    /// Adds macros that are costly to write. `write` is only called when compiling, and `identity`
    /// must differ whenever its result would.
    Program& generate(std::string_view identity, std::function<std::string()> write);

    [[nodiscard]] std::string_view file() const { return file_; }
    [[nodiscard]] int group() const { return group_; }
    /// Equal for two programs only if their sources are.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] std::string source() const;

private:
    std::string_view file_;
    int group_;
    std::string macros_;
    std::string identity_;
    std::vector<std::function<std::string()>> writers_;
};

} // namespace climg::device
