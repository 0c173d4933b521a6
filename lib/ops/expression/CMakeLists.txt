target_sources(climg_ops PRIVATE
  calc.cpp entries.cpp expression.cpp kernel.cpp parser.cpp typing.cpp)
