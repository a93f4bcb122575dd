// Bins lights with no GPU, and reads the list of one point's cell.
#include <iostream>

#include "scene.hpp"

int main() try {
    const std::vector<froxel::Sphere> lights = example_lights();
    const froxel::Froxels froxels(example_view(), "60x34x64");
    const froxel::HostLists lists = froxel::bin_on_cpu(froxels, lights.data(), nullptr, lights.size());

    const froxel::CellList cell = lists.cells[froxels.cell_of({0, 0, 0})];
    int reaching = 0;
    for (std::uint32_t i = cell.offset; i < cell.offset + cell.count; ++i) {
        const froxel::Sphere& light = lights[lists.indices[i]];
        reaching += light.x * light.x + light.y * light.y + light.z * light.z < light.range * light.range ? 1 : 0;
    }
    std::cout << "The origin's cell lists " << cell.count << " lights, of which " << reaching << " reach it.\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
