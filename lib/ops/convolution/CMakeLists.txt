target_sources(climg_ops PRIVATE
  convolution.cpp convolve.cpp derivatives.cpp entries.cpp gaussian.cpp mean.cpp neighbourhood.cpp
  quotient.cpp separable.cpp spectral.cpp stencil.cpp)
