// The camera and the lights of all the examples.
#pragma once

#include <froxel/froxel.hpp>

inline froxel::View example_view() {
    froxel::View view{.near_depth = 0.1, .far_depth = 200};
    froxel::look_at(view, {0, 20, 60}, {0, 0, 0}, 60);
    return view;
}

/// A square of lamps a metre apart. Nine of them reach the origin.
inline std::vector<froxel::Sphere> example_lights() {
    std::vector<froxel::Sphere> lights;
    for (int x = -50; x <= 50; ++x) {
        for (int z = -50; z <= 50; ++z) lights.push_back({float(x), 1, float(z), 1.8F});
    }
    return lights;
}
