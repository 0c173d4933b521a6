find_package(nlohmann_json REQUIRED)

add_custom_target(clbench_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/results/commit.cmake
  BYPRODUCTS commit.cpp
  VERBATIM)
# A new commit then compiles nothing else.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/commit.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(READ report/report.css report_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/report.css)
file(CONFIGURE OUTPUT report_style.hpp @ONLY CONTENT
     "inline constexpr const char* report_style = R\"css(@report_style@)css\";\n")

# All but main(), so that the tests can link it.
add_library(climg_bench STATIC
  commands/compare.cpp commands/devices.cpp commands/fuse.cpp commands/operation.cpp
  commands/report.cpp commands/selftest.cpp commands/suite.cpp commands/transfer.cpp
  commands/transfer_verdict.cpp
  report/charts.cpp report/html.cpp report/report.cpp
  results/comparison.cpp results/output_file.cpp results/recorder.cpp results/result_file.cpp
  results/results.cpp results/statistics.cpp ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp
  terminal/device_facts.cpp terminal/format.cpp terminal/statistics_table.cpp
  timing/bench.cpp timing/ceilings.cpp timing/measure.cpp
  workloads/catalogue.cpp workloads/pictures.cpp workloads/workloads.cpp)
target_include_directories(climg_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/..)
target_link_libraries(climg_bench PUBLIC climg_apps climg_conformance PRIVATE nlohmann_json::nlohmann_json)
# The ceilings and the routes of a transfer are measured beneath the library's interface.
target_link_libraries(climg_bench PRIVATE climg_device_headers climg_engine_headers)

add_executable(clbench main.cpp)
target_link_libraries(clbench PRIVATE climg_bench)

# What is timed is in the library. The rest is mostly text, and much quicker to compile this way.
target_compile_options(climg_bench PRIVATE -O0)
target_compile_options(clbench PRIVATE -O0)
set_source_files_properties(commands/fuse.cpp commands/transfer.cpp PROPERTIES COMPILE_OPTIONS -O2)
