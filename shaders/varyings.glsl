// What mesh.vert passes on. The including file defines VARYING as `out` or `in`.
layout(location = 0) VARYING vec3 from_eye;
layout(location = 1) VARYING vec3 vertex_normal;   // 0 if the mesh has none.
layout(location = 2) VARYING vec4 vertex_tangent;  // Likewise.
layout(location = 3) VARYING vec4 vertex_uvs;
layout(location = 4) VARYING vec4 vertex_color;
layout(location = 5) flat VARYING uint material_index;
