// The passes that frame.cpp makes a frame of. Each pushes its own parameters and ends with a barrier.
#pragma once

#include "builder/grid.hpp"
#include "viewer/frame_setup.hpp"
#include "viewer/geometry/draw_list.hpp"
#include "viewer/pass_timer.hpp"
#include "viewer/targets.hpp"

namespace froxel {

/// The choices, besides the scene's materials, that decide which pipelines a frame runs.
struct PipelineChoices {
    Specialisation lights;  ///< Only the constants that describe the lights are set.
    ShadingPath path = ShadingPath::forward;
    Occlusion occlusion = Occlusion::off;
};

/// What every pass is given. It lives while one frame is recorded.
struct FrameContext {
    const vk::Device& device;
    Pipelines& pipelines;
    const DeviceScene& scene;
    Targets& targets;
    PassTimer& timer;
    const FroxelGrid& grid;
    const Look& look;
    glm::dmat4 clip_from_eye;
    DrawList draws;
    PipelineChoices choices;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    vk::Sync sync;  ///< What `commands` will wait for and signal.
    gpu::Subpixel subpixel{};
    bool has_radiance = false;  ///< Whether a light batch has been accumulated yet.

    [[nodiscard]] glm::mat4 jittered_clip() const { return jittered(clip_from_eye, subpixel.jitter, targets.size()); }

    void push(const auto& parameters) const { pipelines.push(commands, subpixel, parameters); }
    /// Runs a compute shader with at least so many threads.
    void dispatch(const PipelineKey& key, const auto& parameters, glm::ivec2 threads) const {
        push(parameters);
        pipelines.dispatch(commands, key, {threads, 1});
    }
    void over_picture(const PipelineKey& key, const auto& parameters) const {
        dispatch(key, parameters, targets.size());
    }
    /// Takes a mean over the picture, by the two steps of a shader that is built on shaders/lattice.glsl.
    void reduce(const PipelineKey& key, auto parameters) const {
        constexpr std::size_t bytes = sizeof(glm::vec4) * gpu::lattice_squares * gpu::lattice_squares;
        parameters.lattice.sums = targets.array("lattice sums", bytes).address();
        dispatch(key, parameters, glm::ivec2(gpu::lattice_squares * gpu::tile_threads));
        parameters.lattice.is_total = 1;
        dispatch(key, parameters, {1, 1});
    }
};

/// Labels the commands that are recorded while it lives, for Nsight and RenderDoc, and adds their time to a key of
/// --stats. Without a key, their time goes to the next pass.
class PassScope {
public:
    PassScope(const FrameContext& frame, const char* label, std::string_view stats_key = {});
    PassScope(const PassScope&) = delete;
    PassScope& operator=(const PassScope&) = delete;
    ~PassScope();

private:
    const FrameContext* frame_;
    std::string_view stats_key_;
};

// geometry/
/// Stores the id of the primitive that each pixel shows, and its depth.
void draw_visibility_buffer(const FrameContext& frame, bool with_transparent);
/// Fills the visibility buffer with the software meshlets, and the depth buffer too if the hardware is to draw on top.
void software_raster_picture(const FrameContext& frame, bool fills_depth_buffer);
/// Adds the software meshlets that one view shows to `nearest`, which has the target's size.
void software_raster(const FrameContext& frame, const glm::mat4& clip_from_eye, const gpu::Viewport& viewport,
                     const vk::Buffer& nearest, VkExtent2D target);

// shadows/
/// Stores each pixel's view depth and normal, and returns how much it sees of the sun and of each shadow caster.
gpu::Address compute_shadow_mask(const FrameContext& frame, std::uint32_t caster_count, bool finds_depths);
PipelineKey shadow_mask_pipeline(const PipelineChoices& choices);

// lighting/
/// Returns each pixel's ambient occlusion, or null if the frame has none.
gpu::Address compute_occlusion(const FrameContext& frame);
PipelineKey occlusion_pipeline(const PipelineChoices& choices);
void draw_background(const FrameContext& frame, const gpu::BackgroundParameters& parameters);
void shade_opaque(const FrameContext& frame, const gpu::ShadingParameters& parameters);
void shade_transparent(const FrameContext& frame, gpu::ShadingParameters parameters);
PipelineKey shading_pipeline(const PipelineChoices& choices, const DeviceScene& scene, std::uint32_t variant);
void draw_debug_view(const FrameContext& frame, gpu::Address shadow_mask, gpu::Address occlusion);
PipelineKey debug_pipeline(const PipelineChoices& choices);
/// These two look at the last sample that was drawn, and answer in the frame's feedback.
void count_lights(const FrameContext& frame);
void probe_pixel(const FrameContext& frame, glm::ivec2 pixel);
/// Stores the normal and the depth at each pixel's centre, of transparent surfaces too.
void store_layers(FrameContext& frame, gpu::Address layers);

// lighting/visible_cells.cpp
/// Returns whether a frame that can bin only its visible cells should. Debug views always show the whole grid.
bool wants_visible_cells(const Look& look, std::size_t light_count);
inline constexpr std::uint32_t most_transparent_boxes = 32;
/// Transparent draws leave no depth, so they are taken to fill their bounds. This writes those to `boxes`.
gpu::ResetDepthsParameters bound_transparent(const FroxelGrid& grid, const DeviceScene& scene, Draws draws,
                                             const vk::Buffer& boxes);
/// Empties each cell's range of depths, except where a box lies, for the shadow mask's pass to widen.
void reset_cell_depths(const FrameContext& frame, const gpu::ResetDepthsParameters& parameters);

// post/
/// A temporal frame, as the next one needs to know it.
struct History {
    glm::dmat4 clip_from_eye;
    glm::dvec3 eye;
    std::uint32_t length;  ///< How many temporal frames came before it.
};

/// Adds the colour target, times the weight, to the frame's radiance.
void accumulate(FrameContext& frame, float weight);
/// Returns the radiance blended with the last frame's picture. See FrameRequest::repeats and gpu::TemporalParameters.
gpu::Address blend_with_history(const FrameContext& frame, const std::optional<History>& last, std::uint32_t repeats,
                                std::uint32_t most_listed);
void meter_exposure(const FrameContext& frame, gpu::Address picture);
/// Returns the lamps themselves, drawn as small discs.
gpu::Address draw_glows(const FrameContext& frame, gpu::PostSource source, std::uint32_t light_count);
/// Makes one level of the pyramid from the level before it, or from the brightest parts of `source` if there is one.
void downsample(const FrameContext& frame, int level, const gpu::PostSource& source = {});
/// Returns the pyramid, whose level 1 then holds the bloom.
gpu::Address compute_bloom(const FrameContext& frame, const gpu::PostSource& source);
/// Writes the finished pixels in one of the gpu::output_* formats. `bloom` may be null.
void tone_map(const FrameContext& frame, const gpu::PostSource& source, gpu::Address bloom, gpu::Address pixels,
              std::uint32_t format);

}  // namespace froxel
