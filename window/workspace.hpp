#pragma once

#include <future>

#include "setup/frame_source.hpp"
#include "setup/loading.hpp"

namespace froxel {

/// Sets some options, as in `[](Settings& to) { to.set(&LookOptions::bloom, 0.1); }`.
using SettingsChange = std::function<void(Settings&)>;

/// Holds what the window shows, and all that the user can change of it. A function that throws Error changes nothing.
class Workspace {
public:
    struct Loaded {
        Settings settings;
        Inputs inputs;
        std::shared_ptr<const Environment> environment;
        bool keeps_edits = false;  ///< It is the same scene, with other files or options besides.
    };

    struct Changes {
        bool picture = false;
        bool materials = false;
    };

    static Loaded load(Settings settings, const Progress& progress = {});
    Workspace(Loaded loaded, const Hardware& hardware);

    [[nodiscard]] const Settings& settings() const { return now_.settings; }
    [[nodiscard]] const Inputs& inputs() const { return now_.inputs; }
    [[nodiscard]] std::size_t frame_at(double seconds) const;
    /// Returns where the scene's animation stands.
    [[nodiscard]] double scene_seconds_at(double seconds) const;
    [[nodiscard]] FrameRequest request_at(double seconds) const;
    Changes take_changes() { return std::exchange(changes_, {}); }

    void change(const SettingsChange& change);
    /// Goes back to earlier options, but keeps the edits that were made since.
    void restore_options(Settings earlier);

    /// Both start to load. Scenes, captures and setups replace what is shown, and other files join it.
    void open(const std::vector<Path>& paths);
    void reload_with(const SettingsChange& change);
    [[nodiscard]] std::optional<double> share_loaded() const {
        return loading_.valid() ? std::optional(share_.load()) : std::nullopt;
    }
    /// Returns nothing until a load has ended, and throws the Error of one that failed.
    std::optional<Loaded> take_loaded();
    void adopt(Loaded loaded);

    /// Takes the still lights of the tables and the scene into inputs().edited.
    void make_lights_editable();
    void edit_lights(const std::function<void(Lights&)>& edit);
    void edit_material(std::uint32_t material, const std::string& input, std::span<const float> value);
    /// Without a camera, it removes the view.
    void set_view(const std::string& name, const std::optional<Camera>& camera);

    void save_lights(const Path& path);
    /// Without a camera, the input's own is used again.
    void save_setup(const Path& path, const std::optional<Camera>& camera, glm::ivec2 picture);
    [[nodiscard]] bool has_unsaved_edits() const { return has_unsaved_lights_ || has_other_edits_; }

private:
    void start_loading(Settings settings, bool keeps_edits);
    void refresh();
    void check_not_loading() const;

    const Hardware* hardware_;
    Loaded now_;
    std::optional<FrameSource> frames_;
    Changes changes_;
    bool has_unsaved_lights_ = false;
    bool has_other_edits_ = false;
    std::atomic<double> share_ = 0;
    std::future<Loaded> loading_;
};

/// Returns a name such as froxel-007.png, with the first number that is free.
Path unused_name(std::string_view stem, std::string_view extension);

}  // namespace froxel
