find_package(CLI11 2 REQUIRED)

add_executable(froxel
  bench.cpp build.cpp command_line.cpp devices.cpp hardware.cpp inputs.cpp inspect.cpp loading.cpp main.cpp messages.cpp render.cpp
  staging.cpp stats.cpp values.cpp verify.cpp view.cpp)
target_link_libraries(froxel PRIVATE froxel_bench froxel_window CLI11::CLI11)
