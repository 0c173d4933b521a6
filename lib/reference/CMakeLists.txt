target_sources(climg_reference PRIVATE
  borders.cpp convolve.cpp correlate.cpp count.cpp evaluate.cpp field.cpp flood.cpp fourier.cpp
  label.cpp likeness.cpp look_around.cpp
  morphology.cpp nearest.cpp project.cpp rank.cpp rearrange.cpp records.cpp remap.cpp resample.cpp
  rolling_ball.cpp rows.cpp runs.cpp spline.cpp structure.cpp survey.cpp taps.cpp voxels.cpp)
