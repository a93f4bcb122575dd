# A folder that runs on any machine with glibc 2.34 or later: bin/, and in lib/ every library but the C library's own.
# The graphics driver is the machine's.
if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW) # Normalises the paths of libraries.
endif()
install(TARGETS froxel froxel-view RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
# Dear ImGui's library links SDL 2, which in some builds loads SDL 3 as it starts.
find_package(SDL3 CONFIG QUIET)
if(TARGET SDL3::SDL3-shared)
  install(IMPORTED_RUNTIME_ARTIFACTS SDL3::SDL3-shared RUNTIME_DEPENDENCY_SET libraries LIBRARY DESTINATION lib)
endif()
set(system_libraries "^ld-linux" "^lib(c|m|dl|rt|pthread|util)\\.so")
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib PRE_EXCLUDE_REGEXES ${system_libraries})
# The compiler adds its own folder to every search path, where on another machine anyone might put a library.
install(CODE [[
  set(folder "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  foreach(program froxel froxel-view)
    file(RPATH_SET FILE "${folder}/bin/${program}" NEW_RPATH "$ORIGIN/../lib")
  endforeach()
  file(RPATH_REMOVE FILE "${folder}/lib/froxel/$<TARGET_FILE_NAME:froxel_library>")]])
if(FROXEL_PYTHON)
  install(CODE [[file(RPATH_REMOVE FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/froxel/$<TARGET_FILE_NAME:_native>")]]
          COMPONENT python EXCLUDE_FROM_ALL)
endif()
install(FILES LICENSE NOTICE.md README.md CHANGELOG.md DESTINATION .)
install(DIRECTORY docs DESTINATION .)

# `--component tests` adds the tests, with the validation layer that they need.
if(FROXEL_TESTS)
  set(for_tests COMPONENT tests EXCLUDE_FROM_ALL)
  install(TARGETS froxel-tests bin_on_cpu bin_in_graph share_with_vulkan RUNTIME_DEPENDENCY_SET test_libraries DESTINATION bin ${for_tests})
  install(RUNTIME_DEPENDENCY_SET test_libraries DESTINATION lib ${for_tests} PRE_EXCLUDE_REGEXES ${system_libraries})
  find_library(VALIDATION_LAYER VkLayer_khronos_validation)
  find_file(VALIDATION_MANIFEST VkLayer_khronos_validation.json PATH_SUFFIXES share/vulkan/explicit_layer.d)
  if(VALIDATION_LAYER AND VALIDATION_MANIFEST)
    install(FILES "${VALIDATION_LAYER}" DESTINATION lib ${for_tests})
    install(FILES "${VALIDATION_MANIFEST}" DESTINATION share/vulkan/explicit_layer.d ${for_tests})
  endif()
endif()
