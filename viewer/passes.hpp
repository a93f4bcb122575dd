// Records one frame's passes:
//
//     for each sample, and each share of the lights:
//         dense -> triangles -> surfaces -> ao -> (binning of visible cells) ->
//         background -> forward | resolve -> see_through -> accumulate
//     temporal -> meter -> glow -> bloom -> develop
#pragma once

#include "viewer/geometry/dense_raster.hpp"
#include "viewer/geometry/draw_list.hpp"
#include "viewer/look.hpp"
#include "viewer/pass_timer.hpp"
#include "viewer/targets.hpp"

namespace froxel {

/// What the passes must know of a frame, besides its constants.
struct FramePlan {
    DrawList draws;
    glm::dvec3 eye{0};
    Specialisation lights;  ///< Those of its constants that describe the lights.
    ShadingPath path = ShadingPath::forward;
    Occlusion occlusion = Occlusion::off;
    bool is_temporal = false;
    bool meters = false;
    bool blooms = false;
    std::uint32_t glowing_lights = 0;
    /// For a frame that bins once it knows which of so many cells are visible. It leaves the frame's pipelines bound.
    std::function<void(VkCommandBuffer)> bin_visible;
    std::uint32_t cell_count = 0;

    /// For one of the scene's shaders.
    [[nodiscard]] Recipe shading(const DeviceScene& scene, std::uint32_t shader) const;
    [[nodiscard]] Recipe debugging() const;
    /// Those that it may need, in or out of view, but for a few small ones.
    [[nodiscard]] std::vector<Recipe> recipes(const DeviceScene& scene) const;
};

/// Lives for one command buffer, on which Pipelines::bind has been called. Each pass ends with a barrier.
class Passes {
public:
    /// No more passes than this are timed in a command buffer.
    static constexpr std::uint32_t most_timed = 24;

    Passes(VkCommandBuffer commands, Pipelines& pipelines, const DeviceScene& scene, const DenseRaster& dense,
           const Targets& targets, const FramePlan& plan, PassTimer& timer)
        : commands_(commands),
          pipelines_(&pipelines),
          scene_(&scene),
          dense_(&dense),
          targets_(&targets),
          plan_(&plan),
          timer_(&timer) {}

    /// Each adds to the picture.
    void shade(const gpu::Pass& pass);
    void debug(const gpu::Pass& pass);

    void develop();
    /// Counts lights for the last pass.
    void census();
    /// Depths and normals, of what is see-through too.
    void layers(const gpu::Pass& pass);
    /// What the last pass shows at a pixel.
    void probe(glm::ivec2 pixel);

private:
    void over_picture(const Recipe& recipe);
    void over_level(Spirv shader, int level, bool is_first = false);
    void over_lattice(const Recipe& recipe);

    void triangles(const gpu::Pass& pass, bool with_see_through);
    void surfaces();
    void forward();
    void resolve(Draws draws);
    void see_through();
    void capture_backdrop();
    void glow();
    void bloom();

    VkCommandBuffer commands_;
    Pipelines* pipelines_;
    const DeviceScene* scene_;
    const DenseRaster* dense_;
    const Targets* targets_;
    const FramePlan* plan_;
    PassTimer* timer_;
    gpu::Pass pass_{};
};

}  // namespace froxel
