target_sources(climg_ops PRIVATE blocks.cpp correlation.cpp transforms.cpp)
