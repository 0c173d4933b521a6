target_sources(climg_internal PRIVATE
  border.cpp copy.cpp image.cpp memory.cpp parallel.cpp pixel.cpp shape.cpp text.cpp unicode.cpp units.cpp
  views.cpp)
