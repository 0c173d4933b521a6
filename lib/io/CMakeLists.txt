find_package(TIFF 4.5 REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
# Only headers. Its CMake target has another name in version 4 than in version 3.
find_path(CLIMG_UTF8_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

# tiff/ is the container, and dialects/ the metadata that says what its pages mean. reading/ makes a
# Source of the two, and writing/ a Sink.
target_sources(climg_io PRIVATE
  tiff/contents.cpp tiff/directories.cpp tiff/extension.cpp tiff/libtiff.cpp tiff/page.cpp
  tiff/raster.cpp tiff/repairs.cpp tiff/tags.cpp
  dialects/dialects.cpp dialects/imagej.cpp dialects/imagej_blocks.cpp dialects/imagej_writing.cpp
  dialects/json.cpp dialects/lsm.cpp dialects/metadata.cpp dialects/metamorph.cpp
  dialects/micromanager.cpp dialects/ome.cpp dialects/ome_image.cpp dialects/ome_writing.cpp
  dialects/quantities.cpp dialects/scanimage.cpp dialects/shaped.cpp dialects/svs.cpp
  dialects/xml.cpp
  reading/axes.cpp reading/catalogue.cpp reading/folder.cpp reading/names.cpp
  reading/neighbours.cpp reading/page_order.cpp reading/page_reader.cpp reading/source.cpp
  reading/stack.cpp
  writing/directory_writer.cpp writing/sink.cpp writing/strip_compressor.cpp
  unicode.cpp)
target_include_directories(climg_io SYSTEM PRIVATE ${CLIMG_UTF8_DIR})
target_link_libraries(climg_io PRIVATE TIFF::TIFF pugixml::pugixml nlohmann_json::nlohmann_json)
