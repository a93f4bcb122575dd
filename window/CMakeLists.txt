find_package(glfw3 3.4 REQUIRED)
find_package(imgui REQUIRED)

# The tests take these two without the libraries of a desktop.
add_library(froxel_orbit STATIC frame_times.cpp orbit.cpp)
target_link_libraries(froxel_orbit PUBLIC froxel_viewer)

add_library(froxel_window STATIC
  controls.cpp exit_guard.cpp gui.cpp recorder.cpp swapchain.cpp view_state.cpp viewer.cpp window.cpp
  window_renderer.cpp workspace.cpp
  panels/binning.cpp panels/camera.cpp panels/lighting.cpp panels/lights.cpp panels/material.cpp panels/overlays.cpp
  panels/panels.cpp panels/widgets.cpp)
target_link_libraries(froxel_window PUBLIC froxel_orbit froxel_setup PRIVATE glfw imgui::imgui)
