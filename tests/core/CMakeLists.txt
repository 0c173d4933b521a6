climg_add_test(core cgroup.cpp csv.cpp images.cpp numbers.cpp)
