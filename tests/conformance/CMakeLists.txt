climg_add_test(conformance operations.cpp suite.cpp verdicts.cpp)
target_link_libraries(test_conformance PRIVATE climg_conformance)
