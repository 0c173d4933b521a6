# The checks that `clbench` and the tests share. Either may include this file first.
include_guard(GLOBAL)

add_library(climg_conformance STATIC EXCLUDE_FROM_ALL
  ${CMAKE_CURRENT_LIST_DIR}/cases.cpp
  ${CMAKE_CURRENT_LIST_DIR}/compare.cpp
  ${CMAKE_CURRENT_LIST_DIR}/conformance.cpp
  ${CMAKE_CURRENT_LIST_DIR}/samples.cpp)
target_include_directories(climg_conformance PUBLIC ${CMAKE_CURRENT_LIST_DIR}/..)
target_link_libraries(climg_conformance
  PUBLIC climg_objects climg_core_headers climg_ops_headers)
