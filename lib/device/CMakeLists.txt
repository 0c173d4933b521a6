# Apple's OpenCL is a framework, and the only one that is wanted before Homebrew's libraries.
set(CMAKE_FIND_FRAMEWORK FIRST)
find_package(OpenCL REQUIRED GLOBAL)
# That framework has no C++ header, and Homebrew keeps its copy out of the usual paths.
find_path(CLIMG_OPENCL_HPP_DIR CL/opencl.hpp REQUIRED
  HINTS ${OpenCL_INCLUDE_DIRS}
  PATHS /opt/homebrew/opt/opencl-clhpp-headers/include /usr/local/opt/opencl-clhpp-headers/include)
target_include_directories(climg_device SYSTEM PRIVATE ${CLIMG_OPENCL_HPP_DIR})
target_link_libraries(climg_device PUBLIC OpenCL::OpenCL)

set(kernel_folder ${PROJECT_SOURCE_DIR}/cl_kernels)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${kernel_folder}/*.cl)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${kernel_folder} -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${kernel_files} embed.cmake
  COMMENT "Embedding the kernels" VERBATIM)
add_custom_target(climg_kernels DEPENDS ${embedded})
add_dependencies(climg_device climg_kernels)

target_sources(climg_device PRIVATE
  background.cpp cl.cpp compiler.cpp device.cpp discovery.cpp ending.cpp launch.cpp lending.cpp
  memory.cpp pace.cpp pool.cpp probe.cpp process.cpp program.cpp queue.cpp sources.cpp transfer.cpp
  tuning.cpp ${embedded})
