target_sources(climg_internal PRIVATE calc.cpp expression.cpp kernel.cpp parser.cpp typing.cpp)
