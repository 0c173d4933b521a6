target_sources(climg_internal PRIVATE convolution.cpp gaussian.cpp)
