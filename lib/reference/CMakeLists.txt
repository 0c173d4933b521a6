target_sources(climg_reference PRIVATE
  borders.cpp convolve.cpp count.cpp evaluate.cpp morphology.cpp project.cpp rearrange.cpp remap.cpp
  resample.cpp rows.cpp runs.cpp spline.cpp survey.cpp taps.cpp)
