#include <format>

#include "base/npy.hpp"
#include "base/text/json.hpp"
#include "scene/captures/capture.hpp"
#include "scene/formats/camera_file.hpp"
#include "scene/lights/light_table.hpp"

namespace froxel {

using nlohmann::json;

std::string member_name(std::size_t frame, std::string_view array) {
    return std::format("frame_{:05}/{}.npy", frame, array);
}

std::string format_clip_planes(const Camera& camera) {
    return json{camera.near, camera.far ? json(*camera.far) : json()}.dump();
}

CaptureWriter::CaptureWriter(const Path& path, CaptureInfo info)
    : path_(path),
      info_(std::move(info)),
      file_(path),
      zip_(within(path.string(), [this] { return ZipWriter(file_.draft()); })) {}

PackedFrame CaptureWriter::pack(std::size_t frame, const Camera& camera, const FroxelGrid& grid, const Lights& lights,
                                const LightLists& lists, std::span<const gpu::Aabb> aabbs) const {
    PackedFrame packed{.camera = format_camera(grid.camera(), info_.picture).dump(),
                       .clip_planes = format_clip_planes(camera)};
    const auto name = [&](std::string_view array) { return member_name(info_.first_frame + frame, array); };
    const auto add = [&](std::string_view array, std::string_view descr, const auto& values, auto... inner_extents) {
        const std::array shape{values.size(), inner_extents...};
        packed.members.push_back(
            zip_member(name(array), format_npy(descr, shape, std::as_bytes(std::span(values))), info_.is_compressed));
    };
    if (info_.lights_move || frame == 0)
        packed.members.push_back(zip_member(info_.lights_move ? name("lights") : "lights.npy", format_light_npy(lights),
                                            info_.is_compressed));
    const GridEdges edges = grid.edges();
    add("x_edges", "'<f8'", edges.x);
    add("y_edges", "'<f8'", edges.y);
    add("depths", "'<f8'", edges.depths);
    add("offsets", "'<u4'", lists.offsets);
    add("indices", "'<u4'", lists.indices);
    if (info_.aabbs) add("aabbs", "'<f4'", aabbs, std::size_t{6});
    return packed;
}

void CaptureWriter::add(const PackedFrame& frame) {
    within(path_.string(), [&] {
        for (const ZipMember& member : frame.members) zip_.add(member);
    });
    cameras_.append(frames_ == 0 ? "" : ",").append(frame.camera);
    clip_planes_.append(frames_ == 0 ? "" : ",").append(frame.clip_planes);
    ++frames_;
}

std::uint64_t CaptureWriter::finish() {
    // The cameras stay text, which takes a fraction of a tree's memory.
    std::string text = format_manifest(info_, frames_).dump(-1, ' ', false, json::error_handler_t::replace);
    text.pop_back();
    cameras_.insert(0, text + R"(,"clip_planes":[)" + clip_planes_ + R"(],"cameras":[)").append("]}");
    const std::uint64_t bytes = within(path_.string(), [&] {
        zip_.add(zip_member(manifest_name, std::move(cameras_), info_.is_compressed));
        return zip_.finish();
    });
    file_.commit();
    return bytes;
}

}  // namespace froxel
