#include "device/program.hpp"

#include "core/pixel.hpp"
#include "device/sources.hpp"

namespace climg::device {

std::string_view type_name(PixelType type) {
    const auto integer = [&](std::string_view name) {
        return name.substr(is_signed(type) ? 1 : 0);
    };
    switch (size_of(type)) {
    case 1: return integer("uchar");
    case 2: return integer("ushort");
    case 4: return is_float(type) ? "float" : integer("uint");
    default: return is_float(type) ? "double" : integer("ulong");
    }
}

Program::Program(std::string_view file, int group, int lanes) : file_(file), group_(group) {
    define("GROUP", group).define("LANES", lanes);
}

Program& Program::define(std::string_view name, PixelType type) {
    return define(name, type_name(type))
        .define(text(name, "_BITS"), 8 * size_of(type))
        .define(text(name, "_IS_FLOAT"), is_float(type))
        .define(text(name, "_IS_SIGNED"), is_signed(type));
}

Program& Program::generate(std::string identity, std::function<std::string()> write) {
    identity_ = std::move(identity);
    write_ = std::move(write);
    return *this;
}

std::string Program::key() const {
    return text(file_, macros_, '\0', identity_);
}

std::string Program::source() const {
    // Macros go in the source because some drivers mangle build options.
    return text(macros_, write_ ? write_() : "", '\n', kernel_source(file_));
}

} // namespace climg::device
