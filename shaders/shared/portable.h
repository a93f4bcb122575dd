// The dialect of the headers in this folder, which compile as C++, CUDA and GLSL.
//
// They use GLSL's names for types and functions, pass by value, and avoid swizzles. Structs have
// the same layout everywhere because the shaders use GL_EXT_scalar_block_layout.
#ifndef FROXEL_SHARED_PORTABLE_H
#define FROXEL_SHARED_PORTABLE_H

#ifdef __cplusplus

#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/glm.hpp>

#ifdef __CUDACC__
#define FROXEL_FN __host__ __device__ __forceinline__
#define FROXEL_DEVICE __device__ __forceinline__
#define FROXEL_CAST(To, array) cast_array<To>(array)
#else
#define FROXEL_FN inline
#endif
#define FROXEL_CONST inline constexpr
#define FROXEL_UNUSED [[maybe_unused]]
#define FROXEL_BEGIN namespace froxel::gpu {
#define FROXEL_END }
#define FROXEL_ALIGN(bytes) alignas(bytes)
#define FROXEL_INOUT(Type) Type&  // NOLINT(bugprone-macro-parentheses): a type cannot be in them.
// Declares `Name` as a pointer to device memory, whose elements are `name.at[i]`.
#define FROXEL_ARRAY(Name, Element, alignment) using Name = Array<Element>;
#define FROXEL_INPUT_ARRAY(Name, Element, alignment) using Name = Array<const Element>;

namespace froxel::gpu {

using glm::ivec2, glm::ivec3, glm::mat3, glm::mat4, glm::mat4x3, glm::uvec2, glm::uvec3, glm::uvec4, glm::vec2,
    glm::vec3, glm::vec4;
using std::abs, std::cos, std::exp2, std::floor, std::log2, std::sin, std::sqrt;
using std::uint64_t;
using uint = std::uint32_t;

template <class Element>
struct Array {
    Element* at;
};

/// A device address, from any API, that converts to an Array of any element.
struct Address {
    std::uint64_t value = 0;

    Address operator+(std::uint64_t bytes) const { return {value + bytes}; }
    [[nodiscard]] void* pointer() const { return std::bit_cast<void*>(value); }
    template <class Element>
    operator Array<Element>() const {
        return {static_cast<Element*>(pointer())};
    }
};

// Each form is one instruction on its own processor and several on the other.
#ifdef __CUDA_ARCH__
FROXEL_FN float min(float a, float b) { return fminf(a, b); }
FROXEL_FN float max(float a, float b) { return fmaxf(a, b); }
#else
FROXEL_FN float min(float a, float b) { return a < b ? a : b; }
FROXEL_FN float max(float a, float b) { return a > b ? a : b; }
#endif
FROXEL_FN int min(int a, int b) { return a < b ? a : b; }
FROXEL_FN int max(int a, int b) { return a > b ? a : b; }
FROXEL_FN uint min(uint a, uint b) { return a < b ? a : b; }
FROXEL_FN uint max(uint a, uint b) { return a > b ? a : b; }
FROXEL_FN int clamp(int x, int low, int high) { return min(max(x, low), high); }
FROXEL_FN float clamp(float x, float low, float high) { return min(max(x, low), high); }
#ifdef __CUDA_ARCH__
FROXEL_FN float inversesqrt(float x) { return rsqrtf(x); }
// x * scale + shift, clamped to the range from 0 to 1. Written as C++, the compiler makes two instructions of it.
FROXEL_FN float to_unit_range(float x, float scale, float shift) {
    float unit = 0;
    asm("fma.rn.ftz.sat.f32 %0, %1, %2, %3;" : "=f"(unit) : "f"(x), "f"(scale), "f"(shift));
    return unit;
}
#else
FROXEL_FN float inversesqrt(float x) { return 1.0f / sqrt(x); }
FROXEL_FN float to_unit_range(float x, float scale, float shift) { return clamp(x * scale + shift, 0.0f, 1.0f); }
#endif

#ifdef __CUDACC__
template <class To, class From>
FROXEL_DEVICE To cast_array(From array) {
    return {reinterpret_cast<decltype(To::at)>(array.at)};
}
FROXEL_DEVICE int floatBitsToInt(float value) { return __float_as_int(value); }
FROXEL_DEVICE int atomicMin(int& word, int value) { return ::atomicMin(&word, value); }
FROXEL_DEVICE int atomicMax(int& word, int value) { return ::atomicMax(&word, value); }
FROXEL_DEVICE uint atomicMin(uint& word, uint value) { return ::atomicMin(&word, value); }
FROXEL_DEVICE uint atomicMax(uint& word, uint value) { return ::atomicMax(&word, value); }
#endif

}  // namespace froxel::gpu

#else

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require

#define FROXEL_FN
#define FROXEL_DEVICE
#define FROXEL_CAST(To, array) To(array)
#define FROXEL_CONST const
#define FROXEL_UNUSED
#define FROXEL_BEGIN
#define FROXEL_END
#define FROXEL_ALIGN(bytes)
#define FROXEL_INOUT(Type) inout Type
#define FROXEL_ARRAY(Name, Element, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer Name { Element at[]; };
#define FROXEL_INPUT_ARRAY(Name, Element, alignment)                                                     \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) restrict readonly buffer Name { \
        Element at[];                                                                                    \
    };

float to_unit_range(float x, float scale, float shift) { return clamp(x * scale + shift, 0.0, 1.0); }

#endif

#ifdef __cplusplus
#define FROXEL_IS_NULL(array) ((array).at == nullptr)
#else
#define FROXEL_IS_NULL(array) (uvec2(array) == uvec2(0))
#endif

FROXEL_BEGIN

FROXEL_ARRAY(Uints, uint, 4)
FROXEL_ARRAY(Floats, float, 4)

FROXEL_FN uint divide_up(uint count, uint step) { return (count + step - 1u) / step; }

FROXEL_END
#endif
