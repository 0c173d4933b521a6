# Given as CMAKE_PROJECT_INCLUDE, this compiles each folder of the library as one file, with
# LIBRARY_FLAGS added. Most of the time of clang-tidy and of a sanitized build goes on headers, which
# are then read once. The price is that file-local names must be unique within a folder.

function(group_library_by_folder)
  get_property(layers GLOBAL PROPERTY CLIMG_LAYERS)
  foreach(layer IN LISTS layers)
    set_target_properties(${layer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    target_compile_options(${layer} PRIVATE -w ${LIBRARY_FLAGS})
    get_target_property(sources ${layer} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_property(SOURCE ${source} TARGET_DIRECTORY ${layer} PROPERTY UNITY_GROUP ${group})
    endforeach()
  endforeach()
endfunction()
cmake_language(DEFER CALL group_library_by_folder)
