# Compiles shaders and kernels, and embeds them in the program.

find_program(GLSLC glslc REQUIRED)

set(_embed_prelude "#include <cstddef>\n#include <span>\n")

# Sets `code` to C++ that defines the byte span `symbol` as the contents of `file`.
function(_froxel_embed code symbol file)
  set(${code} "asm(\".pushsection .rodata\\n.balign 16\\n${symbol}_begin: .incbin \\\"${file}\\\"\\n${symbol}_end:\\n.popsection\");
extern \"C\" __attribute__((visibility(\"hidden\"))) const std::byte ${symbol}_begin[], ${symbol}_end[];
#define ${symbol} std::span<const std::byte>(${symbol}_begin, ${symbol}_end)\n" PARENT_SCOPE)
endfunction()

function(_froxel_spirv output source)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${GLSLC}" --target-env=vulkan1.3 -std=460 -O -Werror -I "${PROJECT_SOURCE_DIR}" ${ARGN}
            -MD -MF "${output}.d" -o "${output}" "${source}"
    DEPENDS "${source}" DEPFILE "${output}.d" VERBATIM)
endfunction()

# nvcc's flags for CMAKE_CUDA_ARCHITECTURES.
set(_gencode)
foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
  if(NOT architecture MATCHES "^([0-9]+[af]?)(-real|-virtual)?$")
    list(APPEND _gencode "-arch=${architecture}")
    continue()
  endif()
  if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
    list(APPEND _gencode "-gencode=arch=compute_${CMAKE_MATCH_1},code=sm_${CMAKE_MATCH_1}")
  endif()
  if(NOT CMAKE_MATCH_2 STREQUAL "-real")
    list(APPEND _gencode "-gencode=arch=compute_${CMAKE_MATCH_1},code=compute_${CMAKE_MATCH_1}")
  endif()
endforeach()

# The grid's margin covers the error of fast division, roots and logarithms.
set(FROXEL_CUDA_FLAGS --use_fast_math --expt-relaxed-constexpr -lineinfo --diag-suppress=177,20012)
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  set(_cuda_strict -Werror all-warnings)
endif()

function(_froxel_fatbin output source)
  get_target_property(glm_includes glm::glm-header-only INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM glm_includes PREPEND "-isystem=")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_CUDA_COMPILER}" -ccbin "${CMAKE_CXX_COMPILER}" -x cu -fatbin -std=c++20 ${_gencode}
            ${FROXEL_CUDA_FLAGS} ${_cuda_strict} -I "${PROJECT_SOURCE_DIR}" ${glm_includes} ${ARGN}
            -MD -MF "${output}.d" -o "${output}" "${source}"
    DEPENDS "${source}" DEPFILE "${output}.d" VERBATIM)
endfunction()

function(_froxel_generated_source target file code)
  file(CONFIGURE OUTPUT "${file}" CONTENT "@code@" @ONLY)
  target_sources(${target} PRIVATE "${file}")
  set_source_files_properties("${file}" PROPERTIES OBJECT_DEPENDS "${ARGN}")
endfunction()

# froxel_shaders(TARGET FILE...) gives TARGET a header TARGET_spirv.hpp, in which shade.frag is spirv::shade_frag().
function(froxel_shaders target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_spirv")
  set(header "#pragma once\n${_embed_prelude}namespace froxel::spirv {\n")
  set(code "#include \"${target}_spirv.hpp\"\n")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    string(MAKE_C_IDENTIFIER "${name}" name)
    _froxel_spirv("${folder}/${name}.spv" "${source}")
    _froxel_embed(embedded "embedded_${name}" "${folder}/${name}.spv")
    list(APPEND binaries "${folder}/${name}.spv")
    string(APPEND header "std::span<const std::byte> ${name}();\n")
    string(APPEND code "${embedded}std::span<const std::byte> froxel::spirv::${name}() { return embedded_${name}; }\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/${target}_spirv.hpp" CONTENT "@header@}\n" @ONLY)
  _froxel_generated_source(${target} "${folder}/spirv.cpp" "${code}" ${binaries})
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()

# froxel_kernels(TARGET NAME SOURCE KERNEL...) compiles SOURCE once for each kernel: as GLSL, and unless it is
# a .comp file as CUDA. For the kernel a.b it defines KERNEL_a and KERNEL_b, and for a.64 KERNEL_THREADS=64.
# TARGET gets NAME_kernels().
function(froxel_kernels target name source)
  cmake_path(ABSOLUTE_PATH source)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/kernels")
  set(code "#include <vector>\n#include \"builder/method.hpp\"\n")
  foreach(kernel IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "${name}_${kernel}" entry)
    string(REPLACE "." ";" defines "${kernel}")
    list(TRANSFORM defines REPLACE "^([0-9]+)$" "THREADS=\\1")
    list(TRANSFORM defines PREPEND "-DKERNEL_")
    _froxel_spirv("${folder}/${entry}.spv" "${source}" -fshader-stage=compute ${defines})
    _froxel_embed(embedded "${entry}_spirv" "${folder}/${entry}.spv")
    string(APPEND code "${embedded}")
    list(APPEND binaries "${folder}/${entry}.spv")
    set(fatbin "{}")
    if(NOT source MATCHES "\\.comp$")
      set(fatbin "${entry}_fatbin")
      _froxel_fatbin("${folder}/${entry}.fatbin" "${source}" "-DFROXEL_KERNEL_NAME=${entry}" ${defines})
      _froxel_embed(embedded "${fatbin}" "${folder}/${entry}.fatbin")
      string(APPEND code "${embedded}")
      list(APPEND binaries "${folder}/${entry}.fatbin")
      list(JOIN defines " " defines)
      set_property(GLOBAL APPEND_STRING PROPERTY FROXEL_KERNEL_LIST "${source}|${defines}\n")
    endif()
    string(APPEND rows "        {\"${kernel}\", \"${entry}\", ${fatbin}, ${entry}_spirv},\n")
  endforeach()
  string(APPEND code "namespace froxel {\nstd::span<const Kernel> ${name}_kernels() {
    static const std::vector<Kernel> kernels{\n${rows}    };\n    return kernels;\n}\n}\n")
  _froxel_generated_source(${target} "${folder}/${name}_kernels.cpp" "${code}" ${binaries})
endfunction()

# froxel_method(TARGET NAME SOURCE [KERNEL...]) registers a binning method; see docs/adding-a-method.md.
function(froxel_method target name source)
  cmake_path(ABSOLUTE_PATH source)
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  set(apis "true, true")
  set(language cpp)
  if(source MATCHES "\\.cu$")
    set(apis "true, false")
    set(language cu)
    set_property(GLOBAL APPEND_STRING PROPERTY FROXEL_KERNEL_LIST "${source}|-DFROXEL_HOST\n")
  elseif(source MATCHES "\\.comp$")
    set(apis "false, true")
  endif()
  froxel_kernels(${target} ${symbol} "${source}" ${ARGN})
  _froxel_generated_source(${target} "${CMAKE_CURRENT_BINARY_DIR}/kernels/${symbol}_method.${language}"
    "#define FROXEL_HOST\n#include \"builder/method.hpp\"\n#include \"${source}\"
namespace froxel {\nstd::span<const Kernel> ${symbol}_kernels();\nconst Method& ${symbol}_method() {
    static const Method method{\"${name}\", gpu::traits, ${apis}, ${symbol}_kernels(), gpu::add_steps};
    return method;\n}\n}\n")
  set_property(GLOBAL APPEND PROPERTY FROXEL_METHODS ${symbol})
endfunction()

# Gives TARGET all_methods(): those registered so far, in order.
function(froxel_method_list target)
  get_property(methods GLOBAL PROPERTY FROXEL_METHODS)
  foreach(symbol IN LISTS methods)
    string(APPEND declarations "const Method& ${symbol}_method();\n")
    string(APPEND addresses "&${symbol}_method(), ")
  endforeach()
  _froxel_generated_source(${target} "${CMAKE_CURRENT_BINARY_DIR}/kernels/all_methods.cpp"
    "#include <array>\n#include \"builder/rivals/registry.hpp\"\nnamespace froxel {\n${declarations}
std::span<const Method* const> all_methods() {\n    static const std::array methods{${addresses}};\n    return methods;\n}\n}\n")
endfunction()
