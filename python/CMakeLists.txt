find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS device_arrays.cpp host_arrays.cpp module.cpp)
target_link_libraries(_native PRIVATE froxel_tables froxel_builder froxel_embedded)
target_compile_options(nanobind-static PRIVATE -w)
install(TARGETS _native DESTINATION froxel COMPONENT python EXCLUDE_FROM_ALL)

# With links to the Python files beside it, the build folder's python/ can be imported from.
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/froxel")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/froxel")
foreach(name __init__.py binning.py capture.py lists.py)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/froxel/${name}" "${CMAKE_CURRENT_BINARY_DIR}/froxel/${name}" SYMBOLIC)
endforeach()
