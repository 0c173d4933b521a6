target_sources(climg_reference PRIVATE
  borders.cpp convolve.cpp evaluate.cpp morphology.cpp project.cpp rearrange.cpp resample.cpp rows.cpp runs.cpp
  spline.cpp taps.cpp)
