climg_add_test(core cgroup.cpp images.cpp numbers.cpp)
