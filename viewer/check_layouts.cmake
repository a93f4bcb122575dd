# Writes layouts.cpp, which compiles only if C++ lays out each struct in the SHADERS' memory just as glslc does.
cmake_minimum_required(VERSION 3.26)
foreach(shader IN LISTS SHADERS)
  execute_process(COMMAND "${GLSLC}" --target-env=vulkan1.3 -std=460 -I "${ROOT}" -S -o - "${shader}"
                  OUTPUT_VARIABLE assembly COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "Op(Member)?(Name|Decorate) %[^\n]*" facts "${assembly}")
  # Names come before decorations. A struct that has several layouts is %Name, %Name_0 and so on.
  foreach(fact IN LISTS facts)
    if(fact MATCHES "^OpMemberName %([^ ]+) ([0-9]+) \"(.*)\"")
      set(member_${CMAKE_MATCH_1}_${CMAKE_MATCH_2} "${CMAKE_MATCH_3}")
    elseif(fact MATCHES "^OpMemberDecorate %(([A-Za-z0-9]+)[_0-9]*) ([0-9]+) Offset ([0-9]+)")
      set(member "${member_${CMAKE_MATCH_1}_${CMAKE_MATCH_3}}")
      if(NOT "OpDecorate %${CMAKE_MATCH_1} Block" IN_LIST facts) # A block is no C++ type.
        list(APPEND checks "offsetof(${CMAKE_MATCH_2}, ${member}) == ${CMAKE_MATCH_4}"
                           "sizeof(${CMAKE_MATCH_2}::${member}) % 4 == 0") # This refuses a bool.
      endif()
    elseif(fact MATCHES "^OpDecorate %_(runtime)?arr_([A-Z][A-Za-z0-9]*)[^ ]* ArrayStride ([0-9]+)")
      list(APPEND checks "sizeof(${CMAKE_MATCH_2}) == ${CMAKE_MATCH_3}")
    endif()
  endforeach()
endforeach()
if(NOT checks)
  message(FATAL_ERROR "glslc's output shows no layouts")
endif()
list(REMOVE_DUPLICATES checks)
list(TRANSFORM checks REPLACE "(.+)" "static_assert(\\1, \"C++ and GLSL lay this out differently\")")
list(JOIN checks ";\n" checks)
file(WRITE layouts.cpp "#include \"viewer/pipelines.hpp\"\nusing namespace froxel::gpu;\n${checks};\n")
