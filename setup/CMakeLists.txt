add_library(froxel_setup STATIC
  hardware.cpp inputs.cpp loading.cpp messages.cpp settings.cpp setup_file.cpp staging.cpp values.cpp)
target_link_libraries(froxel_setup PUBLIC froxel_viewer)
