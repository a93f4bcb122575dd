#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

inline void check(cudaError_t result) {
    if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

template <class Element>
std::shared_ptr<Element> device_array(std::size_t count) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(Element)));
    return {static_cast<Element*>(memory), cudaFree};
}
