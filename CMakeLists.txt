cmake_minimum_required(VERSION 3.25)
project(climg VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Portable OpenCL image processing")

# On macOS, CMake would look in frameworks first, and could find Mono's old libtiff and libpng.
if(CMAKE_FIND_FRAMEWORK STREQUAL FIRST AND NOT DEFINED CACHE{CMAKE_FIND_FRAMEWORK})
  set(CMAKE_FIND_FRAMEWORK LAST)
endif()
if(SKBUILD)
  include(lib/package/wheel/options.cmake)
endif()

option(CLIMG_TIFF "Read and write TIFF files (libtiff, pugixml, nlohmann-json, utfcpp)" ON)
option(CLIMG_APPS "Build the programs (CLI11, libpng)" ${PROJECT_IS_TOP_LEVEL})
option(CLIMG_TESTS "Build the tests (Catch2)" ${PROJECT_IS_TOP_LEVEL})
option(CLIMG_PYTHON "Build the Python package (nanobind)" OFF)
option(CLIMG_INSTALL "Add the rules for cmake --install and CPack" ${PROJECT_IS_TOP_LEVEL})
option(CLIMG_FUZZ "Instrument everything for libFuzzer; see tests/fuzz/run" OFF)
option(CLIMG_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(APPLE AND CMAKE_OSX_DEPLOYMENT_TARGET AND CMAKE_OSX_DEPLOYMENT_TARGET VERSION_LESS 13.3)
  message(FATAL_ERROR "The deployment target is macOS ${CMAKE_OSX_DEPLOYMENT_TARGET}; libclimg "
                      "needs 13.3 or later, whose C++ library can print a double")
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
if(CLIMG_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fno-sanitize-recover=all
                      -fsanitize=fuzzer-no-link,address,undefined)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(lib)
if(CLIMG_PYTHON)
  add_subdirectory(lib/python)
endif()
if(CLIMG_APPS)
  add_subdirectory(apps)
endif()
if(SKBUILD)
  add_subdirectory(lib/package/wheel)
elseif(CLIMG_INSTALL)
  add_subdirectory(lib/package)
endif()
if(CLIMG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
