cmake_minimum_required(VERSION 3.25)
project(climg VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Portable OpenCL image processing")

option(CLIMG_TIFF "Read and write TIFF files (libtiff, pugixml, nlohmann-json)" ON)
option(CLIMG_APPS "Build the programs (CLI11, libpng)" ${PROJECT_IS_TOP_LEVEL})
option(CLIMG_TESTS "Build the tests (Catch2)" ${PROJECT_IS_TOP_LEVEL})
option(CLIMG_PYTHON "Build the Python package (nanobind)" OFF)
option(CLIMG_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# arm64 fuses multiply-adds unless told not to, and the CPU path would then differ between machines.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off
                    $<$<BOOL:${CLIMG_WERROR}>:-Werror>)

add_subdirectory(lib)
if(CLIMG_PYTHON)
  add_subdirectory(lib/python)
endif()
if(CLIMG_APPS)
  add_subdirectory(apps)
endif()
if(CLIMG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
