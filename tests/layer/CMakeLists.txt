find_package(OpenCL REQUIRED)

add_library(climg_test_layer SHARED
  commands.cpp mappings.cpp objects.cpp queries.cpp queue.cpp state.cpp)
target_include_directories(climg_test_layer PUBLIC .. ${PROJECT_SOURCE_DIR}/lib/include)
target_link_libraries(climg_test_layer PUBLIC OpenCL::OpenCL PRIVATE ${CMAKE_DL_LIBS})
# The layer defines every function that it calls, so the loader would look unneeded.
target_link_options(climg_test_layer PRIVATE LINKER:--no-as-needed)
set_target_properties(climg_test_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
