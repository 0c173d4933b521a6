target_sources(climg_ops PRIVATE
  average.cpp entries.cpp field_ranges.cpp geometry.cpp mapping.cpp matrix.cpp mixing.cpp
  prefilter.cpp resample.cpp sampler.cpp scaling.cpp shifts.cpp spline_filter.cpp warp.cpp)
