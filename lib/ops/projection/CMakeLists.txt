target_sources(climg_ops PRIVATE project.cpp reducing.cpp)
