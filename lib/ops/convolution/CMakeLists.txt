target_sources(climg_ops PRIVATE convolution.cpp gaussian.cpp separable.cpp)
