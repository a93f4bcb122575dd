#pragma once

#include <future>

#include "setup/hardware.hpp"
#include "viewer/renderer.hpp"

namespace froxel {

/// The window's renderer, whose scene and binning may change from one frame to the next.
class WindowRenderer {
public:
    WindowRenderer(Hardware hardware, BinningOptions binning, const Scene& scene);

    [[nodiscard]] const Hardware& hardware() const { return hardware_; }
    /// Returns null before the first frame, and after anything that made the last one stale.
    [[nodiscard]] const Picture* picture() const { return picture_ ? &*picture_ : nullptr; }

    void set_format(const PictureFormat& format);
    /// If this throws Error, the old scene stays.
    void set_scene(const Scene& scene);
    void update_materials(const Scene& scene);
    /// Returns why such a frame would take seconds, or nothing if it would not.
    [[nodiscard]] std::string why_too_slow(const FrameRequest& request, const Method* method) const;
    /// Throws Error rather than start a frame that would take seconds.
    void draw(const FrameRequest& request, const BinningOptions& binning, const Scene& scene);
    void save_png(const Path& path) const;

private:
    [[nodiscard]] std::unique_ptr<LightFeed> new_feed() const;
    void warm_compute_shaders(const gpu::BinJob& job);

    Hardware hardware_;
    BinningOptions binning_;
    PictureFormat format_{.size = {1, 1}};
    std::unique_ptr<Renderer> renderer_;  ///< It is null after a frame has failed.
    std::optional<Picture> picture_;
    bool is_warm_ = false;
    std::uint32_t warmed_lights_ = 0;
    std::future<void> warming_;
};

}  // namespace froxel
