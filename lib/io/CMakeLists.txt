find_package(TIFF 4.5 REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)

target_sources(climg_io PRIVATE
  arrangement.cpp directories.cpp directory_writer.cpp folder.cpp imagej.cpp libtiff.cpp
  metadata.cpp metamorph.cpp ome.cpp page.cpp page_reader.cpp raster.cpp shaped.cpp
  sink.cpp source.cpp stack.cpp strip_compressor.cpp xml.cpp)
target_link_libraries(climg_io PRIVATE TIFF::TIFF pugixml::pugixml nlohmann_json::nlohmann_json)
