target_sources(climg_ops PRIVATE
  box.cpp entries.cpp footprint.cpp footprint_options.cpp march.cpp morphology.cpp offsets.cpp
  pass.cpp rectangle.cpp resolve.cpp rolling_ball.cpp shaping.cpp slices.cpp strip.cpp structure.cpp
  sweep.cpp)
