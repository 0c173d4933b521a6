# What a build by pip includes, unless it is told.

if(DEFINED ENV{CLIMG_WHEEL_LIBRARIES})
  # A wheel for other machines has everything. libraries.sh fills this folder.
  file(REAL_PATH $ENV{CLIMG_WHEEL_LIBRARIES} wheel_libraries)
  list(PREPEND CMAKE_PREFIX_PATH ${wheel_libraries})
  # auditwheel and delocate follow this path, and would otherwise copy the system's libraries.
  set(CMAKE_INSTALL_RPATH ${wheel_libraries}/lib)
  set(CLIMG_TIFF ON)
  set(CLIMG_APPS ON)
endif()

# An install from source must succeed with OpenCL's headers alone, so it does without the rest.
if(NOT DEFINED CLIMG_TIFF)
  find_package(TIFF 4.5 QUIET)
  find_package(pugixml QUIET)
  find_package(nlohmann_json QUIET)
  find_path(CLIMG_UTF8_DIR utf8.h PATH_SUFFIXES utf8cpp)
  set(CLIMG_TIFF OFF)
  if(TIFF_FOUND AND pugixml_FOUND AND nlohmann_json_FOUND AND CLIMG_UTF8_DIR)
    set(CLIMG_TIFF ON)
  endif()
endif()
if(NOT DEFINED CLIMG_APPS)
  find_package(CLI11 2.1 QUIET)
  find_package(PNG QUIET)
  set(CLIMG_APPS OFF)
  if(CLIMG_TIFF AND CLI11_FOUND AND PNG_FOUND)
    set(CLIMG_APPS ON)
  endif()
endif()
if(NOT CLIMG_APPS)
  message(WARNING "Building without the programs, and with CLIMG_TIFF=${CLIMG_TIFF}. "
                  "docs/install.md lists the packages that they need.")
endif()

# The libraries may lie where the system does not look, as those of conda do.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
