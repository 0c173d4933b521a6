#pragma once

#include "core/text.hpp"
#include "device/tuning.hpp"

#include <climg/pixel.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace climg::device {

/// OpenCL C's name for a pixel type, such as "ushort".
std::string_view type_name(PixelType type);

/// Says what to compile: a file of cl_kernels/ and the macros that it expects. Building one is
/// cheap, and a device compiles each only once. No user's text ever goes into one.
class Program {
public:
    /// Defines GROUP and LANES, as cl_kernels/common/base.cl expects.
    Program(std::string_view file, int group, int lanes = 1);

    template <class Value> Program& define(std::string_view name, const Value& value) {
        macros_ += text("#define ", name, ' ', value, '\n');
        return *this;
    }

    /// Defines NAME as the type, and NAME_BITS, NAME_IS_FLOAT and NAME_IS_SIGNED.
    Program& define(std::string_view name, PixelType type);

    /// Adds macros that are costly to write. `write` is only called when compiling, and `identity`
    /// must differ whenever its result would.
    Program& generate(std::string identity, std::function<std::string()> write);

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] int group() const { return group_; }
    [[nodiscard]] std::string key() const;
    [[nodiscard]] std::string source() const;

private:
    std::string file_;
    int group_;
    std::string macros_;
    std::string identity_;
    std::function<std::string()> write_;
};

} // namespace climg::device
