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

Program::Program(const char* file, int group, int lanes) : file_(file), group_(group) {
    constexpr std::size_t usual_length = 600;
    macros_.reserve(usual_length);
    define("GROUP", group).define("LANES", lanes);
}

Program& Program::define(std::string_view name, PixelType type) {
    const auto property = [&](std::string_view suffix, auto value) {
        append_text(macros_, "#define ", name, suffix, value, '\n');
    };
    property(" ", type_name(type));
    property("_BITS ", 8 * size_of(type));
    property("_IS_FLOAT ", is_float(type));
    property("_IS_SIGNED ", is_signed(type));
    return *this;
}

Program& Program::generate(std::string_view identity, std::function<std::string()> write) {
    append_text(identity_, identity.size(), ':', identity);
    writers_.push_back(std::move(write));
    return *this;
}

std::string Program::key() const {
    return text(file_, macros_, '\0', identity_);
}

std::string Program::source() const {
    // Macros go in the source because some drivers mangle build options.
    std::string code = macros_;
    for (const auto& write : writers_) {
        code += write();
    }
    return text(code, '\n', kernel_source(file_));
}

} // namespace climg::device
