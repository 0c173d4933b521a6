target_sources(climg_ops PRIVATE
  entries.cpp geometry.cpp mapping.cpp matrix.cpp prefilter.cpp resample.cpp sampler.cpp
  spline_filter.cpp)
