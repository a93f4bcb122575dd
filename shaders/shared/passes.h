// The parameters of each pass, which the host pushes as constants. An array over the picture goes row by row.
#ifndef FROXEL_SHARED_PASSES_H
#define FROXEL_SHARED_PASSES_H

#include "shaders/shared/frame.h"

FROXEL_BEGIN

// The push constants start with the sample that is being drawn, and the pass's parameters follow it.
struct Subpixel {
    vec2 jitter;  // A pixel shows the point this many pixels from its centre.
    uint noise_index;
};

FROXEL_CONST uint parameters_offset = 16u;

struct RasterParameters {
    mat4 clip_from_eye;  // The jittered camera's or a depth map's.
};

// The rectangle of a target that the software raster draws into.
struct Viewport {
    ivec2 corner;
    ivec2 extent;
    int row_length;
    float winding;  // It is 1, or -1 in a mirrored view. It is 0 for a depth map, which takes back faces and no ids.
};

struct SoftwareRasterParameters {
    mat4 clip_from_eye;
    Uints nearest;     // Each pixel has a depth in a depth map, and an id and a depth in the picture.
    Uints large_list;  // See large_header.
    Viewport viewport;
};

struct SoftwareUnpackParameters {
    Uints nearest;
};

// The cells and the depths in which something transparent may lie.
struct TransparentBox {
    CellBox cells;
    DepthRange depths;
};

FROXEL_INPUT_ARRAY(TransparentBoxes, TransparentBox, 8)

struct ResetDepthsParameters {
    TransparentBoxes boxes;
    uint box_count;
};

struct ShadowMaskParameters {
    Uints shadow_mask;  // Each pixel has a byte for the sun and one for each caster, in planes of four.
    uint finds_depths;  // Whether each pixel also widens the depths of its cell.
};

struct OcclusionParameters {
    Floats noisy_occlusion;
    Floats occlusion;
};

struct BackgroundParameters {
    uint shows_environment;
};

struct ShadingParameters {
    RasterParameters raster;  // It must come first, because mesh.vert reads it there.
    Uints shadow_mask;
    Floats occlusion;  // It is null when there is no ambient occlusion.
    Pixels pyramid;    // Glass finds the picture behind it here.
    uint first_light;  // The pass shades up to `light_budget` entries of each list, from this one on.
    uint light_budget;
    uint shows_environment;
    uint relights_unlit;
};

struct DebugParameters {
    Uints shadow_mask;
    Floats occlusion;
    AabbSpace view_space;
    uint debug_view;
};

struct AccumulateParameters {
    Pixels radiance;
    float weight;
    uint is_first;
};

struct TemporalParameters {
    mat4 previous_clip_from_eye;
    Pixels radiance;
    Pixels history;  // The last frame's `blended`, or null if there is none.
    Pixels blended;
    Uints spoiled;     // A frame with incomplete lists sets this flag, which stops all blending until it is redone.
    uint most_listed;  // The frame's light batches cover lists of up to this length.
    float history_weight;
    uint is_still;  // Whether the history shows the very same frame.
};

// What post-processing starts from; see glow.glsl.
struct PostSource {
    Pixels nits;     // A pass may only read this, as it can be the next frame's history.
    Uints glows;     // It is null, or holds three sums for each pixel.
    float exposure;  // It is 0 to use the metered exposure.
};

// A mean over the picture; see lattice.glsl.
struct Lattice {
    Pixels sums;
    uint is_total;
};

struct MeterParameters {
    Pixels picture;
    Lattice lattice;
};

struct GlowParameters {
    mat4 clip_from_eye;
    float share;
    PostSource source;
};

struct PyramidParameters {
    Pixels pyramid;
    int level;
};

struct DownsampleParameters {
    Pixels pyramid;
    int level;
    PostSource source;  // Only bloom's first level has one.
};

struct ToneMapParameters {
    Uints pixels;
    Pixels pyramid;
    uint output_format;
    uint tone_map;
    uint debug_view;
    uint is_opaque;
    float bloom;
    PostSource source;
};

struct LightStatsParameters {
    Lattice lattice;
};

struct ProbeParameters {
    ivec2 pixel;
};

struct LayersParameters {
    Pixels layers;  // Each pixel gets its shaded normal in world axes, and its view depth.
};

struct AlbedoTableParameters {
    Uints texels;
};

FROXEL_END
#endif
