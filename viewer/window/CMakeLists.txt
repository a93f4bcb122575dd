find_package(glfw3 3.4 REQUIRED)
find_package(imgui REQUIRED)

add_library(froxel_window STATIC
  controls.cpp exit_guard.cpp gui.cpp overlays.cpp recorder.cpp screen.cpp swapchain.cpp view_state.cpp viewer.cpp window.cpp workspace.cpp
  panels/binning.cpp panels/camera.cpp panels/lighting.cpp panels/lights.cpp panels/material.cpp panels/panels.cpp
  panels/widgets.cpp)
target_link_libraries(froxel_window PUBLIC froxel_setup PRIVATE glfw imgui::imgui)
