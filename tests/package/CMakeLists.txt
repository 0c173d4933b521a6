# An application outside the project, which .ci/package builds.
cmake_minimum_required(VERSION 3.25)
project(application LANGUAGES CXX)

if(DEFINED CLIMG_URL)
  include(FetchContent)
  FetchContent_Declare(climg GIT_REPOSITORY ${CLIMG_URL} GIT_TAG main)
  FetchContent_MakeAvailable(climg)
else()
  find_package(climg 0.1 REQUIRED)
endif()

add_executable(application application.cpp)
target_link_libraries(application PRIVATE climg::climg)
if(DEFINED CLIMG_TIFF AND NOT CLIMG_TIFF)
  target_compile_definitions(application PRIVATE WITHOUT_TIFF)
endif()
