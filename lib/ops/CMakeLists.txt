target_sources(climg_internal PRIVATE arguments.cpp entries.cpp matrix_text.cpp registry.cpp)
add_subdirectory(convolution)
add_subdirectory(geometry)
add_subdirectory(morphology)
