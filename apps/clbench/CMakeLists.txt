find_package(nlohmann_json REQUIRED)

add_custom_target(clbench_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake
  BYPRODUCTS commit.cpp
  VERBATIM)

file(READ report.css report_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.css)
file(CONFIGURE OUTPUT report_style.hpp @ONLY CONTENT
     "inline constexpr const char* report_style = R\"css(@report_style@)css\";\n")

# All but main(), so that the tests can link it.
add_library(climg_bench STATIC
  bench.cpp catalogue.cpp ceilings.cpp charts.cpp compare_command.cpp comparison.cpp device_facts.cpp
  devices_command.cpp fuse_command.cpp html.cpp layout.cpp measure.cpp operation_command.cpp
  output_file.cpp recorder.cpp report.cpp report_command.cpp result_file.cpp results.cpp
  selftest_command.cpp statistics.cpp statistics_table.cpp suite_command.cpp transfer_command.cpp
  transfer_verdict.cpp workloads.cpp ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
target_include_directories(climg_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/..)
target_link_libraries(climg_bench PUBLIC climg_apps climg_conformance PRIVATE nlohmann_json::nlohmann_json)

add_executable(clbench main.cpp)
target_link_libraries(clbench PRIVATE climg_bench climg_internal)

# What is timed is in the library. The rest is mostly text, and much quicker to compile this way.
target_compile_options(climg_bench PRIVATE -O0)
target_compile_options(clbench PRIVATE -O0)
set_source_files_properties(fuse_command.cpp transfer_command.cpp PROPERTIES COMPILE_OPTIONS -O2)
