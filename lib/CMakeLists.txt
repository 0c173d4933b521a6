find_package(Threads REQUIRED)

# The programs, the Python binding and the tests also use the library's private headers, so they
# link these objects directly. Users link climg::climg. Each folder adds its own sources.
add_library(climg_internal OBJECT)
target_include_directories(climg_internal PUBLIC include .)
target_link_libraries(climg_internal PUBLIC Threads::Threads)

add_subdirectory(core)
add_subdirectory(device)
add_subdirectory(engine)
add_subdirectory(ops)
add_subdirectory(reference)
if(CLIMG_TIFF)
  add_subdirectory(io)
endif()

add_library(climg)
add_library(climg::climg ALIAS climg)
target_link_libraries(climg PRIVATE $<BUILD_INTERFACE:climg_internal>)
target_include_directories(climg PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(climg PUBLIC cxx_std_20)

# Source compatibility is promised, but layouts may change with any minor version.
set_target_properties(climg PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(BUILD_SHARED_LIBS AND NOT APPLE)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/package/exports.map)
  target_link_options(climg PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(climg PROPERTIES LINK_DEPENDS ${exports})
endif()
