#include "builder/rivals/registry.hpp"

#include <format>

#include "base/error.hpp"

namespace froxel {

const Method& find_method(std::string_view name) {
    for (const Method* method : all_methods()) {
        if (method->name == name) return *method;
    }
    throw Error(std::format("there is no method '{}'", name));
}

std::unique_ptr<Binner> make_cpu_binner(const Method& method) {
    if (&method == &froxel_method()) return make_cpu_binner();
    return method.name == "gather-view" ? make_cpu_gather() : nullptr;
}

}  // namespace froxel
