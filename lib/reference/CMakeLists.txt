target_sources(climg_internal PRIVATE
  borders.cpp formula.cpp morphology.cpp resample.cpp rows.cpp runs.cpp spline.cpp taps.cpp)
