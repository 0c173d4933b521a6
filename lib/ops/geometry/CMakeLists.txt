target_sources(climg_internal PRIVATE
  entries.cpp geometry.cpp mapping.cpp matrix.cpp prefilter.cpp resample.cpp sampler.cpp)
