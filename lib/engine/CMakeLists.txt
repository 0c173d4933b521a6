target_sources(climg_internal PRIVATE
  context.cpp device_backend.cpp executor.cpp host_backend.cpp layout.cpp loans.cpp opencl.cpp
  ports.cpp reach.cpp recipe.cpp regions.cpp resident.cpp runtime.cpp stages.cpp turns.cpp
  windows.cpp)
