# Assembles the package in <build>/python/climg, from where it can be imported or installed.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
# Given a version, find_package would refuse later major ones too.
find_package(nanobind CONFIG REQUIRED)
if(nanobind_VERSION VERSION_LESS 2.5)
  message(FATAL_ERROR "nanobind is ${nanobind_VERSION}; the Python package needs 2.5 or later")
endif()

set(package ${PROJECT_BINARY_DIR}/python/climg)

# The project's warnings are not for nanobind's own sources.
get_directory_property(project_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NB_DOMAIN climg
  arrays.cpp context.cpp inputs.cpp interpreter.cpp metadata.cpp module.cpp operation.cpp
  pieces.cpp registry.cpp schedule.cpp stored.cpp tables.cpp terms.cpp values.cpp
  $<IF:$<BOOL:${CLIMG_TIFF}>,tiff.cpp,no_tiff.cpp>)
target_compile_options(_core PRIVATE ${project_options})
target_compile_definitions(_core PRIVATE CLIMG_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE climg_internal)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)

nanobind_add_stub(climg_python_stub MODULE _core PYTHON_PATH ${package} DEPENDS _core
  OUTPUT ${package}/_core.pyi MARKER_FILE ${package}/py.typed)

set(files ${package}/_operations.py ${package}/_operations.pyi)
add_custom_command(OUTPUT ${files} DEPENDS _core generate.py
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${package})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/climg climg/*.py climg/*.yaml)
foreach(source IN LISTS sources)
  add_custom_command(OUTPUT ${package}/${source} DEPENDS climg/${source}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/climg/${source} ${package}/${source})
  list(APPEND files ${package}/${source})
endforeach()

add_custom_target(climg_python ALL DEPENDS ${files})
add_dependencies(climg_python climg_python_stub)
