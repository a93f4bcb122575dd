// Captures: .npz archives of lights, cameras and lists. docs/formats.md describes them.
#pragma once

#include "builder/binner.hpp"
#include "scene/light_rows.hpp"
#include "scene/zip.hpp"

namespace froxel {

/// A capture of this version must open in every later release.
inline constexpr int capture_version = 1;

struct CaptureInfo {
    glm::ivec2 picture{0};
    std::string method;
    std::string backend;
    std::string device;
    std::vector<std::string> scene_files;
    std::size_t first_frame = 0;  ///< Frames keep their numbers in the path that they came from.
    bool lights_move = false;
    std::optional<AabbFrame> aabbs;
};

/// Writes each frame as it is added. The file appears when finish() returns, and not otherwise.
class CaptureWriter {
public:
    CaptureWriter(const Path& path, CaptureInfo info);

    void add_frame(const FroxelGrid& grid, const Lights& lights, const LightLists& lists,
                   std::span<const gpu::Aabb> aabbs);
    void finish();

private:
    Path path_;
    CaptureInfo info_;
    std::vector<Camera> cameras_;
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
    [[nodiscard]] const std::vector<Camera>& cameras() const { return cameras_; }
    std::shared_ptr<const Lights> lights(std::size_t frame);
    /// Checked: the arrays fit each other, and every index is below `light_count`.
    CapturedFrame frame(std::size_t frame, std::size_t light_count);

private:
    template <class Parse>
    auto parse_member(const std::string& name, const Parse& parse);
    void read_manifest(const std::string& text);

    Path path_;
    ZipReader zip_;
    CaptureInfo info_;
    std::vector<Camera> cameras_;
    std::shared_ptr<const Lights> still_lights_;
};

}  // namespace froxel
