#include "scene/camera_file.hpp"

#include <algorithm>
#include <format>
#include <glm/gtc/type_ptr.hpp>
#include "scene/json.hpp"

namespace froxel {
namespace {

using nlohmann::json;

constexpr double default_fov_degrees = 60;
constexpr double default_near = 0.1;

std::optional<double> number(const json& camera, const char* key) {
    if (!camera.contains(key) || camera[key].is_null()) return std::nullopt;
    if (!camera[key].is_number()) throw Error(std::format("'{}' must be a number", key));
    return camera[key].get<double>();
}

std::vector<double> numbers(const json& camera, const char* key, std::size_t count) {
    if (!camera.contains(key)) throw Error(std::format("'{}' is missing", key));
    const json& list = camera[key];
    if (!list.is_array() || list.size() != count || !std::ranges::all_of(list, &json::is_number)) {
        throw Error(std::format("'{}' must be one flat list of {} numbers", key, count));
    }
    return list;
}

// A misspelt key would otherwise leave its default in force without a word.
void check_keys(const json& camera) {
    constexpr std::array<std::string_view, 10> known{"position", "target", "up",   "fov_y",      "ortho_height",
                                                     "near",     "far",    "view", "projection", "forward"};
    for (const auto& [key, value] : camera.items()) {
        if (std::ranges::find(known, key) != known.end()) continue;
        const std::string lower = lower_case(key);
        for (const std::string_view stem : {"fov", "ortho", "near", "far"}) {
            if (lower.find(stem) != std::string::npos && value.is_number()) {
                throw Error(std::format("{} is not read; the keys are fov_y (in degrees), ortho_height, near and far",
                                        in_quotes(key)));
            }
        }
        if (std::ranges::find(known, lower) != known.end())
            throw Error(std::format("{} must be in lower case", in_quotes(key)));
    }
}

Camera parse_camera(const json& camera, const glm::dvec3& up) {
    if (!camera.is_object()) throw Error("a camera must be a JSON object");
    check_keys(camera);
    const double near = number(camera, "near").value_or(default_near);
    const std::optional<double> far = number(camera, "far");
    if (camera.contains("view") || camera.contains("projection")) {
        const json forward = camera.contains("forward") && camera["forward"].is_string() ? camera["forward"] : json("");
        if (camera.contains("forward") && forward != "+z" && forward != "-z")
            throw Error(R"('forward' must be "+z" or "-z")");
        return camera_from_matrices({glm::make_mat4(numbers(camera, "view", 16).data()),
                                     glm::make_mat4(numbers(camera, "projection", 16).data()), forward == "+z"},
                                    near, far);
    }
    const auto point = [&](const char* key) { return glm::make_vec3(numbers(camera, key, 3).data()); };
    const std::optional<double> height = number(camera, "ortho_height");
    const Lens lens =
        height ? Lens::parallel(*height) : Lens::perspective(number(camera, "fov_y").value_or(default_fov_degrees));
    return look_at({point("position"), point("target"), camera.contains("up") ? point("up") : up}, lens, near, far);
}

}  // namespace

std::vector<Camera> parse_cameras(const json& json, const glm::dvec3& up) {
    if (!json.is_array()) return {parse_camera(json, up)};
    if (json.empty()) throw Error("the path has no cameras");
    std::vector<Camera> cameras;
    for (const auto& camera : json) {
        cameras.push_back(within(std::format("camera {}", cameras.size()), [&] { return parse_camera(camera, up); }));
    }
    return cameras;
}

std::vector<Camera> read_cameras(const Path& path, const glm::dvec3& up) {
    return within(path.string(), [&] {
        return parse_cameras(json::parse(read_file(path), nullptr, true, /*ignore_comments=*/true), up);
    });
}

json format_camera(const Camera& camera, glm::ivec2 picture) {
    const EngineMatrices matrices = matrices_of(camera, picture);
    const auto flat = [](const glm::dmat4& matrix) { return std::vector(value_ptr(matrix), value_ptr(matrix) + 16); };
    json object{
        {"view", flat(matrices.view_from_world)}, {"projection", flat(matrices.clip_from_view)}, {"near", camera.near}};
    if (camera.far) object["far"] = *camera.far;
    if (matrices.forward_is_plus_z) object["forward"] = "+z";
    return object;
}

json format_pose(const Camera& camera, glm::ivec2 picture, double distance) {
    const Lens& lens = camera.lens;
    const bool is_plain = !lens.half_width && lens.slope == glm::dvec2(0) && lens.shift == glm::dvec2(0) &&
                          determinant(camera.grid_from_world()) > 0;
    if (!is_plain) return format_camera(camera, picture);
    const auto list = [](const glm::dvec3& point) { return json{point.x, point.y, point.z}; };
    json object{{"position", list(camera.position)},
                {"target", list(camera.position + distance * camera.forward())},
                {"up", list(-transpose(camera.grid_from_world())[1])},
                {lens.orthographic ? "ortho_height" : "fov_y",
                 2 * (lens.orthographic ? lens.half_height : glm::degrees(std::atan(lens.half_height)))},
                {"near", camera.near}};
    if (camera.far) object["far"] = *camera.far;
    return object;
}

}  // namespace froxel
