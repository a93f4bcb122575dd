#pragma once

#include <memory>
#include <type_traits>

namespace froxel {

template <auto destroy>
struct Destroy {
    template <class Pointee>
    void operator()(Pointee* pointer) const {
        destroy(pointer);
    }
};

/// Owns a C library's pointer, which `destroy` releases.
template <class Pointer, auto destroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroy<destroy>>;

}  // namespace froxel
