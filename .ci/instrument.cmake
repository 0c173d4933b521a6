# Given as CMAKE_PROJECT_INCLUDE, this adds LIBRARY_FLAGS to the library, but not to the tests.

function(instrument_library)
  get_property(layers GLOBAL PROPERTY CLIMG_LAYERS)
  foreach(layer IN LISTS layers)
    target_compile_options(${layer} PRIVATE -w ${LIBRARY_FLAGS})
  endforeach()
endfunction()
cmake_language(DEFER CALL instrument_library)
