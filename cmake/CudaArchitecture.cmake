# Builds for the cards in this machine or, with none, for Turing and as PTX for everything later.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" capabilities "${capabilities}")
  list(TRANSFORM capabilities REPLACE "\\." "")
  list(FILTER capabilities EXCLUDE REGEX "^([1-6][0-9]|7[0-4])$") # Too old for CUDA 13.
  list(REMOVE_DUPLICATES capabilities)
  if(failed OR NOT capabilities)
    set(capabilities 75)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${capabilities}" CACHE STRING "CUDA architectures")
endif()
