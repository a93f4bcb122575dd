// A capture is an .npz archive of lights, cameras and lists. docs/formats.md describes it.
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

/// This is said of another engine's slices if they end at 1 or before.
inline constexpr const char* depths_are_normalised =
    "its 'depths' run from 0 to 1 as a depth buffer's do, but must be distances along the line of sight";

std::string member_name(std::size_t frame, std::string_view array);

/// The frames from `first` up to, but without, `end`.
struct FrameRange {
    std::size_t first = 0;
    std::size_t end = SIZE_MAX;

    [[nodiscard]] std::size_t size() const { return end - first; }
    /// Returns the frames that are in both. If there are none, `first` is not below `end`.
    [[nodiscard]] FrameRange intersect(const FrameRange& other) const {
        return {std::max(first, other.first), std::min(end, other.end)};
    }
};

/// Changed OpenPBR inputs, by the material's number and then by the input's name.
using MaterialEdits = std::map<std::uint32_t, std::map<std::string, std::vector<float>>>;

/// The parts of a capture that came from the program's own demo, and not from files.
struct BuiltIn {
    bool scene = false;
    bool lamps = false;
};

/// What it takes, besides the scene and the lights, to show a capture as it looked.
struct CaptureLook {
    std::map<std::string, std::vector<std::string>> options;  ///< Files in them are named as `scene_files` are.
    MaterialEdits materials;
    BuiltIn built_in;
    bool marks_shadows = false;         ///< A table said which lights cast one.
    bool adds_lights = true;            ///< Some of its lights are not the scene's own.
    std::vector<double> scene_seconds;  ///< A flight records where the scene's animation stood in each frame.
};

struct CaptureInfo {
    int version = capture_version;  ///< The writer ignores this.
    glm::ivec2 picture{0};
    std::string method;
    std::string backend;
    std::string device;
    std::vector<std::string> scene_files;  ///< See RelativePaths. Version 1 has the names as they were typed.
    std::size_t first_frame = 0;           ///< Frames keep their numbers in the path that they came from.
    std::size_t path_frames = 0;           ///< This counts that whole path, at least to the capture's last frame.
    bool lights_move = false;
    std::optional<AabbFrame> aabbs;
    std::optional<glm::dvec3> up;  ///< This and the unit are set only if an input or an option gave them.
    std::optional<double> metres_per_unit;
    /// Shards must agree in these. Each is empty if it is not known, and the last also if the lights do not move.
    std::string grid, path_fingerprint, lights_fingerprint;
    FileFingerprints scene_fingerprints;
    CaptureLook look;
    bool is_compressed = false;  ///< Only the writer uses this.
    bool is_foreign = false;     ///< It is one frame from another program, with lists in any order.
};

/// These write and read the manifest, apart from its cameras and clip planes. Reading checks each value.
nlohmann::json format_manifest(const CaptureInfo& info, std::size_t frames);
CaptureInfo parse_manifest(const nlohmann::json& manifest);

/// A frame that is ready to be written.
struct PackedFrame {
    std::vector<ZipMember> members;
    std::string camera;  ///< This and the clip planes are JSON text.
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
    [[nodiscard]] FrameRange frames() const { return {info_.first_frame, info_.first_frame + cameras_.size()}; }
    /// These return the cameras with their grids' depth ranges, and with the clip planes that were asked for.
    [[nodiscard]] const std::vector<Camera>& cameras() const { return cameras_; }
    [[nodiscard]] const std::vector<Camera>& asked_cameras() const { return asked_cameras_; }
    std::shared_ptr<const Lights> lights(std::size_t frame);
    /// It checks that the arrays fit each other and that every index is below `light_count`. Foreign lists are sorted.
    CapturedFrame frame(std::size_t frame, std::size_t light_count);
    /// Returns a frame as it is stored, ready to be written to another capture.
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
