add_library(froxel_library SHARED froxel.cpp)
add_library(froxel::froxel ALIAS froxel_library)
set_target_properties(froxel_library PROPERTIES OUTPUT_NAME froxel EXPORT_NAME froxel SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/froxel")
target_include_directories(froxel_library PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_compile_features(froxel_library INTERFACE cxx_std_17)
target_link_libraries(froxel_library PRIVATE froxel_builder froxel_embedded)

# In a folder of its own, so that a program's search path does not take in the libraries that the viewer brings.
install(TARGETS froxel_library EXPORT froxel LIBRARY DESTINATION lib/froxel)
install(DIRECTORY include/ DESTINATION include)
install(FILES ../shaders/shared/cell_depths.h ../shaders/shared/grid.h ../shaders/shared/portable.h
  DESTINATION share/froxel/shaders/shared)
install(FILES ../shaders/add_surface.glsl DESTINATION share/froxel/shaders)
install(DIRECTORY ../examples DESTINATION share/froxel)
install(EXPORT froxel NAMESPACE froxel:: FILE froxel-targets.cmake DESTINATION lib/cmake/froxel)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(froxel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES froxel-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/froxel-config-version.cmake" DESTINATION lib/cmake/froxel)
