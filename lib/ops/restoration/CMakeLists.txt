target_sources(climg_ops PRIVATE
  alignment.cpp deconvolve.cpp entries.cpp halving.cpp intensities.cpp likeness.cpp
  miniature.cpp point_spread.cpp register.cpp stabilize.cpp support.cpp)
