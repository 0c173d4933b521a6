target_sources(climg_engine PRIVATE
  blocks.cpp branch.cpp context.cpp device_backend.cpp endings.cpp executor.cpp fold.cpp frames.cpp
  host_backend.cpp loans.cpp loops.cpp opencl.cpp parts.cpp pass.cpp picking.cpp ports.cpp
  prepare.cpp reach.cpp recent_plans.cpp recipe.cpp resident.cpp room.cpp runtime.cpp schedule.cpp
  stage.cpp stages.cpp storeroom.cpp task.cpp temporary_image.cpp tiling.cpp turns.cpp windows.cpp)
# For <climg/opencl.hpp>.
target_link_libraries(climg_engine PRIVATE OpenCL::OpenCL)
