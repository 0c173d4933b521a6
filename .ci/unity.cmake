# Given as CMAKE_PROJECT_INCLUDE, this compiles each folder of the library as one file, with
# LIBRARY_FLAGS added. Most of the time of clang-tidy and of a sanitized build goes on headers, which
# are then read once. The price is that file-local names must be unique within a folder.

function(group_library_by_folder)
  set_target_properties(climg_internal PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_compile_options(climg_internal PRIVATE -w ${LIBRARY_FLAGS})
  get_target_property(sources climg_internal SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_property(SOURCE ${source} TARGET_DIRECTORY climg_internal PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()
cmake_language(DEFER CALL group_library_by_folder)
