target_sources(climg_internal PRIVATE
  border.cpp cgroup.cpp copy.cpp fork.cpp image.cpp memory.cpp parallel.cpp pixel.cpp shape.cpp
  text.cpp unicode.cpp units.cpp views.cpp)
