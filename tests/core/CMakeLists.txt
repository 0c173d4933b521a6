climg_add_test(core images.cpp)
