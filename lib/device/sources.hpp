#pragma once

#include <span>
#include <string>
#include <string_view>

namespace climg::device {

struct EmbeddedFile {
    std::string_view name; ///< Relative to cl_kernels/.
    std::string_view text;
};

/// Written by embed.cmake.
std::span<const EmbeddedFile> embedded_files();

/// A file of cl_kernels/ with its includes pasted in, each once. The files come from the folder
/// CLIMG_KERNEL_DIR if that is set, and a missing one is then a FileError.
std::string kernel_source(std::string_view name);

} // namespace climg::device
