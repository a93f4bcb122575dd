find_package(CLI11 2 REQUIRED)

add_library(froxel_commands OBJECT
  bench.cpp build.cpp command_line.cpp devices.cpp export.cpp inspect.cpp main.cpp merge.cpp render.cpp
  stats.cpp verify.cpp)
target_link_libraries(froxel_commands PUBLIC froxel_bench froxel_setup PRIVATE CLI11::CLI11)

# The window is a program of its own, so that no other command loads the libraries of a desktop.
add_executable(froxel view_elsewhere.cpp)
target_link_libraries(froxel PRIVATE froxel_commands froxel_standalone)
add_executable(froxel-view view.cpp)
target_link_libraries(froxel-view PRIVATE froxel_commands froxel_standalone froxel_window)
add_custom_target(programs DEPENDS froxel froxel-view)
