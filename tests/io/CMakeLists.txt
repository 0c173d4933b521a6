climg_add_test(io tiff.cpp)
