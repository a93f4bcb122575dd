#include "tests/support/readers.hpp"

#include "scene/captures/capture.hpp"
#include "scene/formats/camera_file.hpp"
#include "scene/formats/file_format.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/formats/materialx/materialx.hpp"
#include "scene/formats/read_scene.hpp"
#include "scene/framing.hpp"
#include "scene/lights/light_table.hpp"
#include "setup/setup_file.hpp"

namespace froxel::test {

void read_any(const Path& path) {
    const std::string extension = extension_of(path);
    const FileFormat format = format_of(path, extension == ".bin");
    if (is_scene(format)) {
        const Scene scene = read_scene(path);
        moment_of(scene, 0.4);
        framing_camera(scene, {0, 1, 0}, {64, 48});
    } else if (format == FileFormat::capture) {
        CaptureReader capture(path);
        for (std::size_t frame = 0; frame < capture.cameras().size(); ++frame)
            grid_with_edges(capture.cameras()[frame], capture.info().picture,
                            capture.frame(frame, capture.lights(frame)->size()).edges);
    } else if (format == FileFormat::setup) {
        Settings settings{.input = {.paths = {path}}};
        within(path.string(), [&] { expand_setups(settings); });
    } else if (format == FileFormat::cameras) {
        read_cameras(path);
    } else if (extension == ".mtlx") {
        read_materialx(path);
    } else if (content_of(format) == Content::lights) {
        read_light_table(path, ColumnMap::parse("stride=32,x=0,y=4,z=8,range=12,dx=16,dy=20,dz=24,outer_angle=28:cos"));
    } else {
        within(path.string(), [&] { return decode_image(read_file(path)); });
    }
}

}  // namespace froxel::test
