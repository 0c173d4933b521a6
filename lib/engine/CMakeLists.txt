target_sources(climg_engine PRIVATE
  branch.cpp context.cpp fold.cpp parts.cpp device_backend.cpp executor.cpp host_backend.cpp loans.cpp opencl.cpp
  ports.cpp reach.cpp recipe.cpp regions.cpp resident.cpp runtime.cpp stages.cpp tiling.cpp turns.cpp
  windows.cpp)
# For <climg/opencl.hpp>.
target_link_libraries(climg_engine PRIVATE OpenCL::OpenCL)
