#include <algorithm>
#include <format>
#include <glm/gtc/type_ptr.hpp>

#include "base/npy.hpp"
#include "base/text/json.hpp"
#include "builder/limits.hpp"
#include "scene/captures/capture.hpp"
#include "scene/formats/camera_file.hpp"
#include "scene/lights/light_table.hpp"

namespace froxel {
namespace {

using nlohmann::json;

std::vector<double> parse_edges(const std::string& file) {
    std::vector<double> edges = NpyArray(file).doubles();
    // An engine's last slice may have no end.
    if (!edges.empty() && edges.back() == HUGE_VAL) edges.back() = max_coordinate;
    const bool are_finite = std::ranges::all_of(edges, [](double edge) { return std::isfinite(edge); });
    if (edges.size() < 2 || edges.size() > max_axis_cells + 1 || !are_finite || !std::ranges::is_sorted(edges)) {
        throw Error(std::format("it must hold 2 to {} rising borders", max_axis_cells + 1));
    }
    return edges;
}

std::vector<double> parse_tile_edges(const std::string& file) {
    std::vector<double> edges = parse_edges(file);
    // An engine's last tile may reach past the picture, but not by the picture's whole size.
    if (edges.back() > 2)
        throw Error(std::format("it must hold fractions of the picture, not pixels, but ends at {:g}", edges.back()));
    return edges;
}

// Returns the numbers in column-major order. A 4 x 4 array is indexed by row and then column, as in mathematics.
std::vector<double> parse_matrix(const std::string& file) {
    const NpyArray array(file);
    if (array.size() != 16) throw Error("it must hold 16 numbers");
    std::vector<double> numbers = array.doubles();
    if (array.shape() == std::vector<std::size_t>{4, 4} && !array.is_column_major()) {
        const glm::dmat4 matrix = transpose(glm::make_mat4(numbers.data()));
        numbers.assign(value_ptr(matrix), value_ptr(matrix) + 16);
    }
    return numbers;
}

}  // namespace

template <class Parse>
auto CaptureReader::parse_member(const std::string& name, const Parse& parse) {
    return within(path_.string() + ": " + name, [&] { return parse(zip_.read(name)); });
}

CaptureReader::CaptureReader(const Path& path)
    : path_(path), zip_(within(path.string(), [&] { return ZipReader(path); })) {
    if (zip_.has(manifest_name)) {
        parse_member(manifest_name, [this](const std::string& text) { read_manifest(text); });
    } else if (zip_.has("indices.npy")) {
        read_foreign_camera();
    } else {
        throw Error(std::format("{}: not a capture: it has neither {} nor indices", path.string(), manifest_name));
    }
    info_.lights_move = !zip_.has("lights.npy");
}

void CaptureReader::read_manifest(const std::string& text) {
    json manifest = parse_json(text);
    info_ = parse_manifest(manifest);
    json cameras = std::move(manifest.at("cameras"));
    cameras_ = parse_cameras(cameras);
    if (!cameras.is_array()) throw Error("'cameras' must be a list");
    for (const json& camera : cameras) camera_texts_.push_back(camera.dump());
    for (std::size_t i = 0; manifest.contains("clip_planes") && i < cameras_.size(); ++i)
        cameras.at(i).update(
            {{"near", manifest["clip_planes"].at(i).at(0)}, {"far", manifest["clip_planes"].at(i).at(1)}});
    asked_cameras_ = parse_cameras(cameras);
}

void CaptureReader::read_foreign_camera() {
    info_ = {.picture = {1920, 1080}, .path_frames = 1, .is_foreign = true};
    if (zip_.has("size.npy")) {
        info_.picture = parse_member("size.npy", [](const std::string& file) {
            const std::vector<std::uint32_t> size = NpyArray(file).uints();
            if (size.size() != 2) throw Error("it must hold a width and a height");
            check_picture({size[0], size[1]});
            return glm::ivec2(size[0], size[1]);
        });
    }
    const std::vector<double> depths = parse_member("depths.npy", parse_edges);
    json camera{{"view", parse_member("view.npy", parse_matrix)},
                {"projection", parse_member("projection.npy", parse_matrix)},
                {"near", depths.front()},
                {"far", depths.back()}};
    if (depths.front() <= 0 && depths.back() <= 1 && camera["projection"][15] == 0)
        throw Error(std::format("{}: {}", path_.string(), depths_are_normalised));
    // An engine's first slice may start at the eye, where a perspective grid cannot.
    if (depths.front() == 0 && camera["projection"][15] == 0) camera["near"] = 1e-6 * depths[1];
    cameras_ = asked_cameras_ = within(path_.string(), [&] { return parse_cameras(camera); });
}

std::string CaptureReader::name_of(std::size_t frame, std::string_view array) const {
    return info_.is_foreign ? std::format("{}.npy", array) : member_name(info_.first_frame + frame, array);
}

std::shared_ptr<const Lights> CaptureReader::lights(std::size_t frame) {
    const auto parse = [](const std::string& file) { return parse_light_npy(file).frames.front(); };
    if (info_.lights_move) return parse_member(name_of(frame, "lights"), parse);
    if (!still_lights_) still_lights_ = parse_member("lights.npy", parse);
    return still_lights_;
}

CapturedFrame CaptureReader::frame(std::size_t frame, std::size_t light_count) {
    const auto name = [&](std::string_view array) { return name_of(frame, array); };
    CapturedFrame stored{.edges = {.x = parse_member(name("x_edges"), parse_tile_edges),
                                   .y = parse_member(name("y_edges"), parse_tile_edges),
                                   .depths = parse_member(name("depths"), parse_edges)}};
    if (info_.is_foreign) stored.edges.depths.front() = cameras_.front().near;
    stored.lists.indices = parse_member(name("indices"), [&](const std::string& file) {
        std::vector<std::uint32_t> indices = NpyArray(file).uints();
        const auto stray = std::ranges::find_if(indices, [&](std::uint32_t index) { return index >= light_count; });
        if (stray != indices.end())
            throw Error(std::format("it names light {}, but there are {}", *stray, light_count));
        return indices;
    });
    stored.lists.offsets = parse_member(name("offsets"), [&](const std::string& file) {
        std::vector<std::uint32_t> offsets = NpyArray(file).uints();
        if (offsets.size() != stored.edges.cell_count() + 1 || offsets.front() != 0 ||
            offsets.back() != stored.lists.indices.size() || !std::ranges::is_sorted(offsets)) {
            throw Error("it does not fit the grid and the indices");
        }
        return offsets;
    });
    for (std::size_t cell = 0; info_.is_foreign && cell < stored.edges.cell_count(); ++cell)
        std::sort(stored.lists.indices.begin() + stored.lists.offsets[cell],
                  stored.lists.indices.begin() + stored.lists.offsets[cell + 1]);
    return stored;
}

PackedFrame CaptureReader::packed(std::size_t frame, bool with_lights, bool compresses) {
    PackedFrame packed{.camera = camera_texts_.at(frame), .clip_planes = format_clip_planes(asked_cameras_.at(frame))};
    const auto add = [&](const std::string& name) {
        packed.members.push_back(
            parse_member(name, [&](std::string bytes) { return zip_member(name, std::move(bytes), compresses); }));
    };
    if (with_lights) add(info_.lights_move ? name_of(frame, "lights") : "lights.npy");
    for (const char* array : {"x_edges", "y_edges", "depths", "offsets", "indices"}) add(name_of(frame, array));
    if (info_.aabbs) add(name_of(frame, "aabbs"));
    return packed;
}

}  // namespace froxel
