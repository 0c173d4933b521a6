climg_add_test(clbench figures.cpp output.cpp)
target_link_libraries(test_clbench PRIVATE climg_bench)
target_compile_definitions(test_clbench PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
