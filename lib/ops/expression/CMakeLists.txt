target_sources(climg_internal PRIVATE
  calc.cpp entries.cpp expression.cpp kernel.cpp parser.cpp typing.cpp)
