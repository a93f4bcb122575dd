// A point on a surface, whatever kind of geometry it belongs to.
#ifndef FROXEL_POINT_GLSL
#define FROXEL_POINT_GLSL
#include "shaders/frame.glsl"

// A vertex, or a blend of a triangle's three.
struct Attributes {
    vec3 from_eye;
    vec3 normal;  // This and the tangent are 0 if the mesh has none.
    vec4 tangent;
    vec4 uvs;
    vec4 color;
};

// How a point changes from one pixel to the next.
struct Step {
    vec3 position;
    vec4 uvs;
};

struct Point {
    Attributes attributes;
    Step across;
    Step down;
    vec3 to_eye;
    vec3 face_normal;  // It is the primitive's own, on the side that is seen.
    float facing;      // It is -1 on a primitive's back, and otherwise 1.
    float lift;        // How far its neighbours may stand above it, and cast no shadow.
    Meshlet meshlet;
};

// Whichever of visible_point.glsl and fragment.glsl makes the point defines this. `across` and `down` are how the
// coordinates change from one pixel to the next.
vec4 sample_texture(int index, vec2 uv, vec2 across, vec2 down);

Attributes vertex_of(uint instance_index, uint i) {
    DrawnInstance instance = frame.scene.instances.at[instance_index];
    Vertices vertices = instance.vertices;
    Attributes vertex = Attributes(instance.world_from_mesh * vertices.positions.at[i] + instance.from_eye, vec3(0.0),
                                   vec4(0.0), vec4(0.0), instance.tint);
    if (!FROXEL_IS_NULL(vertices.normals))
        vertex.normal = unit_or(instance.normal_from_mesh * vertices.normals.at[i], vec3(0.0));
    if (!FROXEL_IS_NULL(vertices.tangents)) {
        vec4 tangent = vertices.tangents.at[i];
        vertex.tangent =
            vec4(unit_or(instance.world_from_mesh * tangent.xyz, vec3(0.0)), tangent.w * instance.handedness);
    }
    if (!FROXEL_IS_NULL(vertices.uvs[0])) vertex.uvs.xy = vertices.uvs[0].at[i];
    if (!FROXEL_IS_NULL(vertices.uvs[1])) vertex.uvs.zw = vertices.uvs[1].at[i];
    if (!FROXEL_IS_NULL(vertices.colors)) vertex.color *= vertices.colors.at[i];
    return vertex;
}

vec3 smooth_normal(Point point) { return unit_or(point.attributes.normal * point.facing, point.face_normal); }

#endif
