find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(froxel-tests ${sources})
target_link_libraries(froxel-tests PRIVATE froxel_bench GTest::gtest)
target_compile_options(froxel-tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O1>") # Halves their build time.
