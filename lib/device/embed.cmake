# cmake -DFOLDER=cl_kernels -DOUTPUT=embedded.cpp -P embed.cmake
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.cl)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND entries "        EmbeddedFile{\"${name}\", R\"climg(${text})climg\"},\n")
endforeach()
file(WRITE ${OUTPUT} "// Generated from cl_kernels by embed.cmake.
#include \"device/sources.hpp\"

#include <array>

namespace climg::device {

std::span<const EmbeddedFile> embedded_files() {
    static constexpr std::array files{
${entries}    };
    return files;
}

} // namespace climg::device
")
