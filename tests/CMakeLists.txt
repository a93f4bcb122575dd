find_package(GTest REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(froxel-tests ${sources})
froxel_shaders(froxel-tests interop/copy_aabbs.comp)
target_link_libraries(froxel-tests PRIVATE froxel_bench froxel_window GTest::gmock draco::draco meshoptimizer::meshoptimizer)
target_compile_options(froxel-tests PRIVATE -O1) # Halves their build time.
add_dependencies(froxel-tests froxel)

# The tests find these beside the program, in the build folder and in an installed one.
file(COPY fixtures DESTINATION "${PROJECT_BINARY_DIR}/share/froxel")
install(DIRECTORY fixtures DESTINATION share/froxel COMPONENT tests EXCLUDE_FROM_ALL)

add_test(NAME froxel-tests COMMAND froxel-tests)
