target_sources(climg_internal PRIVATE
  borders.cpp convolve.cpp formula.cpp morphology.cpp project.cpp resample.cpp rows.cpp runs.cpp
  spline.cpp taps.cpp)
