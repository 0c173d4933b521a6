target_sources(climg_ops PRIVATE
  network.cpp percentile.cpp planes.cpp selector.cpp shifting.cpp sorting.cpp)
