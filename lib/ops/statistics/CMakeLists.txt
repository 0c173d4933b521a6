target_sources(climg_ops PRIVATE
  counting.cpp edges.cpp entries.cpp histogram.cpp keys.cpp levels.cpp percentiles.cpp pieces.cpp
  remapping.cpp rescale.cpp summarize.cpp surveying.cpp tables.cpp threshold.cpp)
