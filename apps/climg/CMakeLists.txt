find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)

# The library has the target name climg.
add_executable(climg_program
  batch.cpp calculation.cpp help.cpp info.cpp interruption.cpp jobs.cpp main.cpp
  preview.cpp projection.cpp)
set_target_properties(climg_program PROPERTIES OUTPUT_NAME climg)
target_link_libraries(climg_program PRIVATE
  climg_apps climg_internal PNG::PNG nlohmann_json::nlohmann_json)

# CLI11 and nlohmann-json are slow to optimise, and do little here.
set_source_files_properties(info.cpp main.cpp PROPERTIES COMPILE_OPTIONS -O0)
