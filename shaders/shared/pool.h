// A block's *pool*: shared memory whose size the launch chooses, and which a kernel lays out for itself.
//
// GLSL cannot view one array as several types, so an array in the pool is just the word where it starts. Its elements
// are words, pairs or quads of them, or 16-bit *halves*, and it must be aligned to them.
#ifndef FROXEL_SHARED_POOL_H
#define FROXEL_SHARED_POOL_H

#include "shaders/shared/kernel.h"

FROXEL_BEGIN

#ifdef __CUDACC__

extern __shared__ __align__(16) uint pool[];

template <class Element>
FROXEL_DEVICE Element& pool_element(uint array, uint index) {
    return reinterpret_cast<Element*>(pool + array)[index];
}

FROXEL_DEVICE uint& pool_word(uint array, uint index) { return pool_element<uint>(array, index); }
FROXEL_DEVICE uint pool_half(uint array, uint index) { return pool_element<std::uint16_t>(array, index); }
FROXEL_DEVICE uvec2 pool_pair(uint array, uint index) {
    const uint2 pair = pool_element<uint2>(array, index);
    return {pair.x, pair.y};
}
FROXEL_DEVICE uvec4 pool_quad(uint array, uint index) {
    const uint4 quad = pool_element<uint4>(array, index);
    return {quad.x, quad.y, quad.z, quad.w};
}
FROXEL_DEVICE void set_pool_pair(uint array, uint index, uvec2 pair) {
    pool_element<uint2>(array, index) = {pair.x, pair.y};
}
FROXEL_DEVICE void set_pool_quad(uint array, uint index, uvec4 quad) {
    pool_element<uint4>(array, index) = {quad.x, quad.y, quad.z, quad.w};
}

// A *short* holds 16 bits, and can be written on its own. That takes a half here, and a whole word in GLSL.
FROXEL_CONST uint shorts_per_word = 2;

FROXEL_DEVICE uint pool_short(uint array, uint index) { return pool_half(array, index); }
FROXEL_DEVICE void set_pool_short(uint array, uint index, uint value) {
    pool_element<std::uint16_t>(array, index) = static_cast<std::uint16_t>(value);
}
FROXEL_DEVICE uvec4 four_pool_shorts(uint array, uint index) {
    const uvec2 pair = pool_pair(array, index);
    return {pair.x & 0xffffU, pair.x >> 16, pair.y & 0xffffU, pair.y >> 16};
}

// Reads a half in device memory in two steps, so that nothing waits for the load before its value is needed.
FROXEL_DEVICE uint load_half(Uints words, uint index) {
    return reinterpret_cast<const std::uint16_t*>(words.at)[index];
}
FROXEL_DEVICE uint loaded_half(uint loaded, uint /*index*/) { return loaded; }

FROXEL_DEVICE uint floatBitsToUint(float value) { return __float_as_uint(value); }
FROXEL_DEVICE float uintBitsToFloat(uint bits) { return __uint_as_float(bits); }

#else

layout(constant_id = 4) const uint pool_bytes = 4;
shared uint pool[pool_bytes / 4u];

#define pool_word(array, index) pool[(array) + (index)]
uint load_half(Uints words, uint index) { return words.at[index / 2u]; }
uint loaded_half(uint loaded, uint index) { return (loaded >> (index % 2u * 16u)) & 0xffffu; }
uint pool_half(uint array, uint index) { return loaded_half(pool[array + index / 2u], index); }
// Written so that the compiler can see the alignment, and moves the words with one instruction.
uvec2 pool_pair(uint array, uint index) {
    uint first = 2u * (array / 2u + index);
    return uvec2(pool[first], pool[first + 1u]);
}
uvec4 pool_quad(uint array, uint index) {
    uint first = 4u * (array / 4u + index);
    return uvec4(pool[first], pool[first + 1u], pool[first + 2u], pool[first + 3u]);
}
void set_pool_pair(uint array, uint index, uvec2 pair) {
    uint first = 2u * (array / 2u + index);
    pool[first] = pair.x;
    pool[first + 1u] = pair.y;
}
void set_pool_quad(uint array, uint index, uvec4 quad) {
    uint first = 4u * (array / 4u + index);
    pool[first] = quad.x;
    pool[first + 1u] = quad.y;
    pool[first + 2u] = quad.z;
    pool[first + 3u] = quad.w;
}

const uint shorts_per_word = 1u;

uint pool_short(uint array, uint index) { return pool[array + index]; }
void set_pool_short(uint array, uint index, uint value) { pool[array + index] = value; }
uvec4 four_pool_shorts(uint array, uint index) { return pool_quad(array, index); }

#endif

FROXEL_END
#endif
