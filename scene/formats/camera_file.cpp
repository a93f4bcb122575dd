#include "scene/formats/camera_file.hpp"

#include <algorithm>
#include <format>
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "base/text/json.hpp"
#include "scene/lights/light_rows.hpp"

namespace froxel {
namespace {

using nlohmann::json;

constexpr double default_fov_degrees = 60;
constexpr double default_near = 0.1;
constexpr auto known = std::to_array<std::string_view>({"position", "target", "up", "fov_y", "ortho_height", "near",
                                                        "far", "view", "projection", "forward", "exact_position"});

// Programs that turn a spreadsheet into JSON put numbers in quotes.
std::optional<double> as_number(const json& value) {
    const json plain = value.is_string() ? json::parse(value.get<std::string>(), nullptr, false) : json();
    const json& found = value.is_string() ? plain : value;
    return found.is_number() ? std::optional(found.get<double>()) : std::nullopt;
}

std::optional<double> number(const json& camera, const char* key) {
    if (!camera.contains(key) || camera[key].is_null()) return std::nullopt;
    const std::optional<double> value = as_number(camera[key]);
    if (!value) throw Error(std::format("'{}' must be a number", key));
    return value;
}

std::vector<double> numbers(const json& camera, const char* key, std::size_t count) {
    if (!camera.contains(key)) throw Error(std::format("'{}' is missing", key));
    const json& list = camera[key];
    std::vector<double> values;
    for (std::size_t i = 0; list.is_array() && list.size() == count && i < count; ++i) {
        if (const std::optional<double> value = as_number(list[i])) values.push_back(*value);
    }
    if (values.size() != count) throw Error(std::format("'{}' must be one flat list of {} numbers", key, count));
    return values;
}

// A misspelt key would otherwise leave its default in force without a word.
void check_keys(const json& camera) {
    for (const auto& [key, value] : camera.items()) {
        if (std::ranges::find(known, key) != known.end()) continue;
        const std::string lower = lower_case(key);
        for (const std::string_view stem : {"fov", "ortho", "near", "far"}) {
            if (lower.find(stem) != std::string::npos && as_number(value)) {
                throw Error(std::format("{} is not read; the keys are fov_y (in degrees), ortho_height, near and far",
                                        in_quotes(key)));
            }
        }
        if (std::ranges::find(known, lower) != known.end())
            throw Error(std::format("{} must be in lower case", in_quotes(key)));
    }
}

// Adds the keys that no camera has, and those that this one's other keys overrule.
void add_unread_keys(const json& camera, std::set<std::string>& unread) {
    const bool has_matrices = camera.contains("view");
    for (const auto& [key, value] : camera.items()) {
        const bool is_for_matrices =
            key == "view" || key == "projection" || key == "forward" || key == "exact_position";
        const bool is_overruled =
            key != "near" && key != "far" &&
            (is_for_matrices != has_matrices || (key == "fov_y" && number(camera, "ortho_height")));
        if (!value.is_null() && (is_overruled || std::ranges::count(known, key) == 0)) unread.insert(key);
    }
}

// The exact position only refines the matrix, so a stale one does no harm after the matrix has been edited.
void take_exact_position(const json& given, Camera& camera) {
    if (!given.contains("exact_position")) return;
    const glm::dvec3 exact = glm::make_vec3(numbers(given, "exact_position", 3).data());
    if (distance(exact, camera.position) <= 1e-14 * length(camera.position)) camera.position = exact;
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
        Camera made = camera_from_matrices({glm::make_mat4(numbers(camera, "view", 16).data()),
                                            glm::make_mat4(numbers(camera, "projection", 16).data()), forward == "+z"},
                                           near, far);
        take_exact_position(camera, made);
        return made;
    }
    const auto point = [&](const char* key) { return glm::make_vec3(numbers(camera, key, 3).data()); };
    const std::optional<double> height = number(camera, "ortho_height");
    const Lens lens =
        height ? Lens::parallel(*height) : Lens::perspective(number(camera, "fov_y").value_or(default_fov_degrees));
    return look_at({point("position"), point("target"), camera.contains("up") ? point("up") : up}, lens, near, far);
}

}  // namespace

std::vector<Camera> parse_cameras(const json& json, const glm::dvec3& up, std::vector<std::string>* warnings) {
    if (json.is_array() && json.empty()) throw Error("the path has no cameras");
    std::vector<Camera> cameras;
    std::set<std::string> unread;
    const auto add = [&](const nlohmann::json& camera) {
        cameras.push_back(parse_camera(camera, up));
        if (warnings != nullptr) add_unread_keys(camera, unread);
    };
    if (!json.is_array()) add(json);
    for (std::size_t i = 0; json.is_array() && i < json.size(); ++i)
        within(std::format("camera {}", i), [&] { add(json[i]); });
    std::string names;
    for (const std::string& key : unread)
        names += names.size() > 200 ? "" : (names.empty() ? "" : ", ") + in_quotes(key);
    if (!names.empty()) warnings->push_back("ignoring keys that this camera does not use: " + names);
    return cameras;
}

std::vector<Camera> read_cameras(const Path& path, const glm::dvec3& up, std::vector<std::string>* warnings) {
    std::vector<std::string> own;
    std::vector<Camera> cameras = within(
        path.string(), [&] { return parse_cameras(parse_json(read_file(path), {max_frames, "cameras"}), up, &own); });
    for (std::size_t i = 0; warnings != nullptr && i < own.size(); ++i)
        warnings->push_back(path.string() + ": " + own[i]);
    return cameras;
}

json format_camera(const Camera& camera, glm::ivec2 picture) {
    const EngineMatrices matrices = matrices_of(camera, picture);
    const auto flat = [](const glm::dmat4& matrix) { return std::vector(value_ptr(matrix), value_ptr(matrix) + 16); };
    json object{
        {"view", flat(matrices.view_from_world)}, {"projection", flat(matrices.clip_from_view)}, {"near", camera.near}};
    if (camera.far) object["far"] = *camera.far;
    if (matrices.forward_is_plus_z) object["forward"] = "+z";
    object["exact_position"] = {camera.position.x, camera.position.y, camera.position.z};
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
