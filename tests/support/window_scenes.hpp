#pragma once

#include "tests/support/window.hpp"

namespace froxel::test {

enum class SceneKind : std::uint8_t { mesh, dense_mesh, cloud, capture, lights_alone, empty };

std::string test_name(const testing::TestParamInfo<SceneKind>& kind);

/// A test that runs once for each kind of scene. All but the empty one have a floor and three lights, and the
/// camera looks at the origin.
class WindowOnScene : public Window, public testing::WithParamInterface<SceneKind> {
protected:
    /// Writes the scene, and opens the window on it with validation on.
    void start_on_scene(glm::ivec2 size);
    [[nodiscard]] bool has_floor() const { return GetParam() != SceneKind::empty; }
};

#define FROXEL_ON_EVERY_SCENE(Suite)                                                                         \
    INSTANTIATE_TEST_SUITE_P(, Suite,                                                                        \
                             testing::Values(SceneKind::mesh, SceneKind::dense_mesh, SceneKind::cloud,       \
                                             SceneKind::capture, SceneKind::lights_alone, SceneKind::empty), \
                             [](const auto& each) { return test_name(each); })

}  // namespace froxel::test
