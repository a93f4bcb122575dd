add_library(froxel_setup STATIC
  building.cpp hardware.cpp inputs.cpp loading.cpp messages.cpp settings.cpp setup_file.cpp staging.cpp values.cpp)
target_link_libraries(froxel_setup PUBLIC froxel_viewer PRIVATE TBB::tbb)
