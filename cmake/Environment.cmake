# A toolchain file for pip, which knows nothing of ./run: installs environment.yml if need be, and builds with it.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH froxel_root)
execute_process(COMMAND bash -c [[root=$1; source "$root/cmake/environment.sh"; ensure_environment]] - "${froxel_root}"
                COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_C_COMPILER "${froxel_root}/.env/bin/gcc")
set(CMAKE_CXX_COMPILER "${froxel_root}/.env/bin/g++")
set(CMAKE_CUDA_COMPILER "${froxel_root}/.env/bin/nvcc")
set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
list(PREPEND CMAKE_PREFIX_PATH "${froxel_root}/.env")
