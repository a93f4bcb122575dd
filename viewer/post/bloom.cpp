// Light that spreads in the lens: the lamps' own glow, and bloom.
#include "viewer/passes.hpp"

namespace froxel {

gpu::Address draw_glows(const FrameContext& frame, gpu::PostSource source, std::uint32_t light_count) {
    const PassScope pass(frame, "lamp glow", "glow");
    const vk::Buffer& glows = frame.targets.array("glows", sizeof(glm::uvec3) * frame.targets.pixel_count());
    vkCmdFillBuffer(frame.commands, glows, 0, VK_WHOLE_SIZE, 0);
    vk::barrier(frame.commands);
    source.glows = glows.address();
    frame.dispatch({FROXEL_SHADER(glow_comp)}, gpu::GlowParameters{frame.clip_from_eye, frame.look.glow, source},
                   threads_for_groups(gpu::divide_up(light_count, gpu::group_threads)));
    return glows.address();
}

void downsample(const FrameContext& frame, int level, const gpu::PostSource& source) {
    frame.dispatch({FROXEL_SHADER(downsample_comp)}, gpu::DownsampleParameters{frame.targets.pyramid(), level, source},
                   gpu::level_size(frame.targets.size(), level));
}

gpu::Address compute_bloom(const FrameContext& frame, const gpu::PostSource& source) {
    constexpr int least_rows = 8;  // The coarsest level has at least so many.
    const PassScope pass(frame, "bloom", "bloom");
    const glm::ivec2 size = frame.targets.size();
    int level = 1;
    downsample(frame, level, source);
    while (gpu::level_size(size, level + 1).y >= least_rows) downsample(frame, ++level);
    while (--level >= 1) {
        frame.dispatch({FROXEL_SHADER(bloom_comp)}, gpu::PyramidParameters{frame.targets.pyramid(), level},
                       gpu::level_size(size, level));
    }
    return frame.targets.pyramid();
}

}  // namespace froxel
