// The kinds of geometry, numbered as in Geometry of scene/scene.hpp. Each has three functions, named after it:
//
//     draw          draws one thread's share of a meshlet in the software raster
//     large_corner  returns a corner of a triangle that holds a primitive which `draw` deferred
//     point         rebuilds the surface that a pixel shows, for shading
#include "shaders/geometry/mesh.glsl"
#include "shaders/geometry/point_cloud.glsl"

const uint mesh_kind = 0u;
const uint cloud_kind = 1u;

// A pipeline keeps the code of only those kinds that the scene has.
#define IS_KIND(kind, number) ((geometry_kinds & 1u << number) != 0u && kind == number)
#define BY_KIND(kind, call) (IS_KIND(kind, cloud_kind) ? cloud_##call : mesh_##call)
