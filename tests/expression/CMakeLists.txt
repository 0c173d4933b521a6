climg_add_test(expression fusion.cpp meaning.cpp text.cpp)
target_link_libraries(test_expression PRIVATE climg_conformance)
