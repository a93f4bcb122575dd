// Captures: .npz archives of lights, cameras and lists. docs/formats.md describes them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/fingerprint.hpp"
#include "base/zip.hpp"
#include "builder/binner.hpp"
#include "scene/lights/light_rows.hpp"

namespace froxel {

/// A capture of this version, or of an earlier one, must open in every later release.
inline constexpr int capture_version = 2;
inline constexpr const char* manifest_name = "manifest.json";

/// What to say of another engine's slices that end at 1 or before.
inline constexpr const char* depths_are_normalised =
    "its 'depths' run from 0 to 1 as a depth buffer's do, but must be distances along the line of sight";

std::string member_name(std::size_t frame, std::string_view array);

/// Changed OpenPBR inputs, by the material's number and then by the input's name.
using MaterialEdits = std::map<std::uint32_t, std::map<std::string, std::vector<float>>>;

/// What it takes, besides the scene and the lights, to show a capture as it looked.
struct CaptureLook {
    std::map<std::string, std::vector<std::string>> options;  ///< By name. Files are named as `scene_files` are.
    MaterialEdits materials;
    bool is_demo = false;
    bool has_demo_lamps = false;
    bool marks_shadows = false;         ///< A table said which lights cast one.
    bool adds_lights = true;            ///< Some of its lights are not the scene's own.
    std::vector<double> scene_seconds;  ///< For a flight, where the scene's animation stood in each frame.
};

struct CaptureInfo {
    int version = capture_version;  ///< Only for reading.
    glm::ivec2 picture{0};
    std::string method;
    std::string backend;
    std::string device;
    std::vector<std::string> scene_files;  ///< See StoredNames. In version 1, as they were typed.
    std::size_t first_frame = 0;           ///< Frames keep their numbers in the path that they came from.
    std::size_t path_frames = 0;           ///< Of that whole path. It is never short of the capture's last frame.
    bool lights_move = false;
    std::optional<AabbFrame> aabbs;
    std::optional<glm::dvec3> up;  ///< Both, if an input or an option said.
    std::optional<double> metres_per_unit;
    /// What shards must share. Each is empty if it is not known, and the lights' if they do not move.
    std::string grid, path_fingerprint, lights_fingerprint;
    FileFingerprints scene_fingerprints;
    CaptureLook look;
    bool is_compressed = false;  ///< Only for writing.
    bool is_foreign = false;     ///< Another program's single frame, whose lists may be in any order.
};

/// The manifest without its cameras and clip planes, and back. Reading checks each value.
nlohmann::json format_manifest(const CaptureInfo& info, std::size_t frames);
CaptureInfo parse_manifest(const nlohmann::json& manifest);

/// A frame that is ready to be written.
struct PackedFrame {
    std::vector<ZipMember> members;
    std::string camera;  ///< Both as JSON.
    std::string clip_planes;
};

std::string format_clip_planes(const Camera& camera);

/// Writes each frame as it is added. The file appears when finish() returns, and not otherwise.
class CaptureWriter {
public:
    CaptureWriter(const Path& path, CaptureInfo info);

    /// Any thread may call it. `frame` counts from 0, and `camera` is the one that was asked for, whose clip planes the
    /// grid may have drawn in.
    [[nodiscard]] PackedFrame pack(std::size_t frame, const Camera& camera, const FroxelGrid& grid,
                                   const Lights& lights, const LightLists& lists,
                                   std::span<const gpu::Aabb> aabbs = {}) const;
    void add(const PackedFrame& frame);
    /// Returns the file's size.
    std::uint64_t finish();

private:
    Path path_;
    CaptureInfo info_;
    std::size_t frames_ = 0;
    std::string cameras_, clip_planes_;
    PendingFile file_;
    ZipWriter zip_;
};

struct CapturedFrame {
    GridEdges edges;
    LightLists lists;
};

/// Frames are counted from 0 here, whatever the first one's number. Every error names the file and the member.
class CaptureReader {
public:
    explicit CaptureReader(const Path& path);

    [[nodiscard]] const CaptureInfo& info() const { return info_; }
    /// With their grids' depths, and with the clip planes that were asked for.
    [[nodiscard]] const std::vector<Camera>& cameras() const { return cameras_; }
    [[nodiscard]] const std::vector<Camera>& asked_cameras() const { return asked_cameras_; }
    std::shared_ptr<const Lights> lights(std::size_t frame);
    /// Checked: the arrays fit each other, and every index is below `light_count`. Foreign lists are sorted.
    CapturedFrame frame(std::size_t frame, std::size_t light_count);
    /// As it is stored, for another capture.
    PackedFrame packed(std::size_t frame, bool with_lights, bool compresses);

private:
    template <class Parse>
    auto parse_member(const std::string& name, const Parse& parse);
    void read_manifest(const std::string& text);
    void read_foreign_camera();
    [[nodiscard]] std::string name_of(std::size_t frame, std::string_view array) const;

    Path path_;
    ZipReader zip_;
    CaptureInfo info_;
    std::vector<Camera> cameras_, asked_cameras_;
    std::vector<std::string> camera_texts_;
    std::shared_ptr<const Lights> still_lights_;
};

}  // namespace froxel
