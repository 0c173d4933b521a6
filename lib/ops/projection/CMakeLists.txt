target_sources(climg_internal PRIVATE project.cpp)
