#include "shaders/sky.glsl"

layout(location = 0) out vec4 color;

void main() {
    bool shows_visibility = frame.debug_view == debug_shadow || frame.debug_view == debug_ao;
    color = vec4(
        frame.debug_view == debug_none ? sky_nits(world_line_of_sight(gl_FragCoord.xy), 0.5) : vec3(shows_visibility),
        1.0);
}
