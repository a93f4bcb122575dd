#include "viewer/window/viewer.hpp"

#include <chrono>
#include <format>

#include "builder/error.hpp"
#include "scene/framing.hpp"
#include "viewer/orbit.hpp"
#include "viewer/window/swapchain.hpp"

namespace froxel {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double most_light_pixels = 1e10;  // Without lists. A workstation's card does this many in about 0.1 s.
constexpr double adaptation_seconds = 0.4;
constexpr std::uint32_t cleaning_frames = 32;  // Of a still picture, with temporal anti-aliasing.
constexpr std::uint32_t debug_view_count = gpu::debug_normals + 1;

class Viewer {
public:
    Viewer(Controls& controls, VkSurfaceKHR surface, vk::Device& device, const Scene& scene,
           std::unique_ptr<LightFeed> feed, const Show& show)
        : controls_(&controls),
          show_(&show),
          scene_(&scene),
          bounds_(scene.bounds()),
          shades_every_light_(feed->lookup() == gpu::lookup_all),
          renderer_(device, scene, std::move(feed), {.size = {1, 1}}),
          swapchain_(device, surface),
          request_(show.frame_at(0, {})),
          debug_view_(request_.look.debug_view),
          meters_(!request_.look.exposure),
          is_playing_(show.moves) {}

    void run() {
        controls_->set_title(show_->title);
        while (!controls_->is_closing()) {
            const bool is_idle = is_hidden_ || (!has_new_frame() && renderer_.in_flight() == 0);
            const Gestures gestures = controls_->poll(is_idle);
            const auto now = Clock::now();
            step_seconds_ = is_idle ? 0 : std::chrono::duration<double>(now - last_step_).count();
            last_step_ = now;
            respond(gestures);
            if (fit_window()) draw();
        }
    }

private:
    void respond(const Gestures& gestures) {
        glm::dvec3 up = up_.value_or(request_.look.lighting.up);
        for (const int key : gestures.keys) {
            if (key == ' ') is_playing_ = show_->moves && !is_playing_;
            if (key == 'D') debug_view_ = (debug_view_ + 1) % debug_view_count;
            if (key == 'C') orbit_.reset();
            if (key == 'U') up = up_.emplace(up.y == 1 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0));
            if ((key == 'F' || key == 'U') && !is_hidden_)
                orbit_.emplace(framing_camera(*scene_, up, controls_->size()), bounds_, up);
        }
        const bool is_dragged = gestures.turn != glm::dvec2(0) || gestures.pan != glm::dvec2(0) || gestures.zoom != 0;
        if (is_dragged) {
            Orbit& orbit = orbit_ ? *orbit_ : orbit_.emplace(request_.camera, bounds_, up);
            orbit.turn(gestures.turn);
            orbit.pan(gestures.pan);
            orbit.zoom(gestures.zoom);
        }
        is_stale_ |= is_dragged || gestures.needs_redraw || !gestures.keys.empty();
    }

    // Whether there is anything to draw on.
    bool fit_window() {
        const glm::ivec2 size = controls_->size();
        is_hidden_ = size.x == 0 || size.y == 0;
        if (is_hidden_ || size == fitted_size_) return !is_hidden_;
        const PictureFormat format = swapchain_.rebuild(size);
        is_hidden_ = format.size.x == 0;
        if (is_hidden_) return false;
        const double light_pixels = double(request_.lights->size()) * size.x * size.y;
        if (shades_every_light_ && fitted_size_ == glm::ivec2(0) && light_pixels > most_light_pixels) {
            throw Error(
                std::format("shading all {} lights at each of {}x{} pixels is too slow for a window; use `froxel "
                            "render`, or a smaller --size",
                            request_.lights->size(), size.x, size.y));
        }
        renderer_.set_format(format);
        fitted_size_ = size;
        is_stale_ = true;
        return true;
    }

    [[nodiscard]] bool has_new_frame() const {
        const bool is_cleaning =
            request_.look.is_temporal && debug_view_ == gpu::debug_none && request_.repeats < cleaning_frames;
        return is_stale_ || is_playing_ || is_adapting_ || is_cleaning;
    }

    // Keeps one frame in flight while the one before it is shown.
    void draw() {
        if (has_new_frame()) {
            const std::uint32_t repeats = is_stale_ || is_playing_ ? 0 : request_.repeats + 1;
            is_stale_ = is_adapting_ = false;
            if (is_playing_) seconds_ += step_seconds_;
            request_ = show_->frame_at(seconds_, up_);
            request_.repeats = repeats;
            if (orbit_) {
                request_.camera = orbit_->camera();
                request_.stored = nullptr;
            }
            request_.look.debug_view = debug_view_;
            if (!request_.look.exposure) request_.look.exposure = adapted_exposure_;
            renderer_.submit({&request_, 1});
            if (renderer_.in_flight() < renderer_.slot_count()) return;
        }
        if (renderer_.in_flight() == 0) return;
        const Picture picture = renderer_.take();
        if (!swapchain_.present(picture)) fitted_size_ = glm::ivec2(-1);
        adapt(picture.feedback.metered_exposure);
        count_frame();
    }

    void adapt(float metered) {
        if (!meters_ || metered == 0 || debug_view_ != gpu::debug_none) return;
        const float current = adapted_exposure_.value_or(metered);
        adapted_exposure_ = current * std::pow(metered / current,
                                               static_cast<float>(1 - std::exp(-step_seconds_ / adaptation_seconds)));
        is_adapting_ = std::abs(std::log2(metered / current)) > 0.05F;
    }

    void count_frame() {
        ++counted_frames_;
        const double seconds = std::chrono::duration<double>(last_step_ - count_start_).count();
        if (seconds < 1) return;
        controls_->set_title(is_playing_
                                 ? std::format("{} - {:.1f} frames a second", show_->title, counted_frames_ / seconds)
                                 : show_->title);
        counted_frames_ = 0;
        count_start_ = last_step_;
    }

    Controls* controls_;
    const Show* show_;
    const Scene* scene_;
    Bounds bounds_;
    bool shades_every_light_;
    Renderer renderer_;
    Swapchain swapchain_;
    FrameRequest request_;
    std::optional<Orbit> orbit_;
    std::optional<glm::dvec3> up_;
    std::optional<float> adapted_exposure_;
    std::uint32_t debug_view_;
    glm::ivec2 fitted_size_{0};
    bool meters_;
    bool is_playing_;
    bool is_stale_ = true;
    bool is_adapting_ = false;
    bool is_hidden_ = false;
    double seconds_ = 0;
    double step_seconds_ = 0;
    Clock::time_point last_step_ = Clock::now();
    Clock::time_point count_start_ = last_step_;
    int counted_frames_ = 0;
};

}  // namespace

void run_viewer(Controls& controls, VkSurfaceKHR surface, vk::Device& device, const Scene& scene,
                std::unique_ptr<LightFeed> feed, const Show& show) {
    Viewer(controls, surface, device, scene, std::move(feed), show).run();
}

}  // namespace froxel
