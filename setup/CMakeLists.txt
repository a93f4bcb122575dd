find_package(TBB REQUIRED)

add_library(froxel_setup STATIC
  building.cpp doubts.cpp hardware.cpp inputs.cpp loading.cpp messages.cpp provenance.cpp settings.cpp setup_file.cpp staging.cpp
  stored_names.cpp values.cpp)
target_link_libraries(froxel_setup PUBLIC froxel_viewer PRIVATE TBB::tbb)
