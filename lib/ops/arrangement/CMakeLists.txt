target_sources(climg_ops PRIVATE
  cast.cpp concatenate.cpp crop.cpp entries.cpp given.cpp joining.cpp mover.cpp pick.cpp
  sideways.cpp transpose.cpp)
