#include "viewer/passes.hpp"

namespace froxel {

void meter_exposure(const FrameContext& frame, gpu::Address picture) {
    const PassScope pass(frame, "exposure metering", "develop");
    frame.reduce({FROXEL_SHADER(meter_comp)}, gpu::MeterParameters{picture});
}

void tone_map(const FrameContext& frame, const gpu::PostSource& source, gpu::Address bloom, gpu::Address pixels,
              std::uint32_t format) {
    const PassScope pass(frame, "tone map", "develop");
    const gpu::ToneMapParameters parameters{.pixels = pixels,
                                            .pyramid = bloom,
                                            .output_format = format,
                                            .tone_map = frame.look.tone_map,
                                            .debug_view = frame.look.debug_view,
                                            .is_opaque = frame.look.has_background ? 1U : 0U,
                                            .bloom = bloom.value != 0 ? frame.look.bloom : 0,
                                            .source = source};
    frame.over_picture({FROXEL_SHADER(tone_map_comp)}, parameters);
}

}  // namespace froxel
