find_package(GTest REQUIRED)
find_package(draco REQUIRED)
find_package(libjpeg-turbo 3 REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenEXR 3 REQUIRED)

add_executable(froxel-tests
  main.cpp
  base/delimited_test.cpp
  builder/binning_property_test.cpp builder/cameras_test.cpp builder/field_case_test.cpp builder/grid_test.cpp
  builder/methods_test.cpp builder/visible_cells_test.cpp
  cli/commands_test.cpp cli/input_checks_test.cpp cli/failures_test.cpp cli/limits_test.cpp cli/outputs_test.cpp
  cli/program.cpp cli/provenance_test.cpp cli/recorded_test.cpp cli/render_test.cpp cli/scene_cases_test.cpp
  cli/shards_test.cpp
  interop/aabb_test.cpp interop/fault_test.cpp
  library/library_test.cpp
  scene/assembly_test.cpp scene/camera_file_test.cpp scene/capture_test.cpp scene/cloud_test.cpp
  scene/damage_test.cpp scene/gltf_pose_test.cpp scene/gltf_rules_test.cpp scene/gltf_test.cpp scene/image_test.cpp
  scene/light_columns_test.cpp scene/light_table_test.cpp scene/materialx_test.cpp scene/obj_test.cpp
  scene/ply_test.cpp scene/scatter_test.cpp
  setup/setup_file_test.cpp
  support/desktop.cpp support/devices.cpp support/files.cpp support/las.cpp support/lists.cpp support/pictures.cpp
  support/readers.cpp support/window.cpp support/window_scenes.cpp
  viewer/debug_names_test.cpp viewer/environment_test.cpp viewer/frames_test.cpp viewer/local_light_test.cpp
  viewer/occlusion_test.cpp viewer/openpbr_test.cpp viewer/paths_test.cpp viewer/shadow_test.cpp
  viewer/software_raster_test.cpp viewer/tone_map_test.cpp viewer/transparent_test.cpp viewer/views_test.cpp
  window/flight_test.cpp window/orbit_test.cpp window/window_exit_test.cpp window/window_monkey_test.cpp
  window/window_test.cpp window/window_tour_test.cpp)
froxel_shaders(froxel-tests interop/copy_aabbs.comp)
target_link_libraries(froxel-tests PRIVATE froxel_bench froxel_orbit froxel_setup froxel_standalone froxel::froxel
  GTest::gmock draco::draco meshoptimizer::meshoptimizer
  libjpeg-turbo::turbojpeg OpenEXR::OpenEXR)
find_program(XVFB Xvfb)
find_program(XDOTOOL xdotool)
set_source_files_properties(support/desktop.cpp PROPERTIES COMPILE_DEFINITIONS "FROXEL_XVFB=\"${XVFB}\";FROXEL_XDOTOOL=\"${XDOTOOL}\"")
target_compile_options(froxel-tests PRIVATE -O1) # Halves their build time.
target_link_options(froxel-tests PRIVATE -Wl,--wrap=vkGetInstanceProcAddr) # For viewer/debug_names_test.cpp.
add_dependencies(froxel-tests programs bin_on_cpu bin_in_graph share_with_vulkan)

add_library(faults MODULE support/faults.cpp)
target_include_directories(faults SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} ${Vulkan_INCLUDE_DIRS})
target_include_directories(faults PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:froxel>")
add_dependencies(froxel-tests faults)
install(TARGETS faults DESTINATION bin COMPONENT tests EXCLUDE_FROM_ALL)

# The tests find these beside the program, in the build folder and in an installed one.
file(COPY fixtures DESTINATION "${PROJECT_BINARY_DIR}/share/froxel")
install(DIRECTORY fixtures DESTINATION share/froxel COMPONENT tests EXCLUDE_FROM_ALL)

add_test(NAME froxel-tests COMMAND froxel-tests)
