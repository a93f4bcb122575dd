find_package(TBB REQUIRED)

add_library(froxel_setup STATIC
  capture_builder.cpp demo_preset.cpp frame_source.cpp hardware.cpp input_checks.cpp input_files.cpp inputs.cpp loading.cpp
  messages.cpp provenance.cpp settings.cpp setup_file.cpp relative_paths.cpp values.cpp)
target_link_libraries(froxel_setup PUBLIC froxel_viewer PRIVATE TBB::tbb)
