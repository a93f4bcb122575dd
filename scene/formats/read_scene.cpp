#include "scene/formats/read_scene.hpp"

#include <algorithm>
#include <format>

#include "base/text/headings.hpp"
#include "scene/formats/coordinates.hpp"
#include "scene/formats/file_format.hpp"
#include "scene/formats/readers.hpp"
#include "scene/formats/scans/cloud.hpp"

namespace froxel {
namespace {

constexpr glm::dvec3 y_up(0, 1, 0);
constexpr double far_apart = 20;  // Files are far apart if the gap between them is so many times their size.

// One file, until the files are joined.
struct SceneFile {
    Path path;
    Scene scene;
    Bounds sampled_bounds;
    bool keeps_to_gltf = false;  // It is in metres with Y up, as glTF says, and not on a map as some exporters write.
};

Scene read_raw(const InputFile& file, FileFormat format, const SceneOptions& options) {
    switch (format) {
        case FileFormat::gltf: return read_gltf(file, options);
        case FileFormat::obj: return read_obj(file, options);
        case FileFormat::ply: return read_ply(file, options);
        case FileFormat::las: return read_las(file, options);
        case FileFormat::text_cloud: return read_xyz(file, options);
        default: throw Error("this kind of file is not a scene");
    }
}

class Assembly {
public:
    explicit Assembly(const SceneOptions& options)
        : options_(&options), metres_per_unit_(options.metres_per_scan_unit) {}

    // A scan is cut as soon as it is read, so that a small box of many tiles takes little memory.
    void add(const Path& path) {
        const FileFormat format = format_of(path);
        SceneFile& file = files_.emplace_back(path);
        within(path.string(), [&] {
            const Progress progress = options_->progress_of ? options_->progress_of(path) : Progress();
            file.scene = read_raw(InputFile(path, progress), format, *options_);
            drop_missed_points(file.scene);
            const std::vector<glm::dvec3> sample = sample_positions(file.scene);
            for (const glm::dvec3& position : sample) file.sampled_bounds.add(position);
            const bool has_a_unit = file.scene.metres_per_unit || options_->metres_per_unit;
            if (!has_a_unit && file.scene.triangle_count() == 0 && look_like_degrees(file.sampled_bounds))
                throw Error(std::string(points_are_in_degrees) + ", or give --units if they are not");
            if (const std::optional<glm::dvec3> up = up_by_position(sample)) file.scene.up = up;
            file.keeps_to_gltf = format == FileFormat::gltf && !file.scene.up;
            if (!file.keeps_to_gltf) settle_scan(file, format);
        });
    }

    Scene finish() {
        const bool has_scans = !std::ranges::all_of(files_, &SceneFile::keeps_to_gltf);
        const bool has_gltf = std::ranges::any_of(files_, &SceneFile::keeps_to_gltf);
        Scene whole;
        whole.metres_per_unit = options_->metres_per_unit ? options_->metres_per_unit : metres_per_unit_;
        if (!whole.metres_per_unit && has_gltf) whole.metres_per_unit = 1;
        whole.up = options_->up ? options_->up : up_;
        if (!whole.up && has_gltf) whole.up = y_up;
        for (SceneFile& file : files_) {
            if (!file.keeps_to_gltf) continue;
            within(file.path.string(), [&] {
                if (has_scans) convert(file, 1 / whole.metres_per_unit.value(), whole.up.value());
                clip(file);
            });
        }
        point_out_gaps();
        for (SceneFile& file : files_) {
            for (std::string& warning : file.scene.warnings) warning.insert(0, file.path.string() + ": ");
            file.scene.up.reset();
            file.scene.metres_per_unit.reset();
            whole.merge(std::move(file.scene));
        }
        if (was_clipped_ && whole.point_count() + whole.triangle_count() == 0) {
            throw Error(files_.size() == 1
                            ? files_.front().path.string() + ": none of its points lies in the box of --clip"
                            : "no point of these files lies in the box of --clip");
        }
        finish_clouds(whole);
        return whole;
    }

private:
    // The first scan that states its unit and its up axis sets them. Scans that state none are taken to share them.
    void settle_scan(SceneFile& file, FileFormat format) {
        if (!up_) up_ = file.scene.up;
        if (!metres_per_unit_) metres_per_unit_ = file.scene.metres_per_unit;
        if (const std::optional<double> own = file.scene.metres_per_unit) {
            const bool is_named = format == FileFormat::text_cloud;
            if (!is_named || !is_same_unit(*own, *metres_per_unit_)) convert(file, *own / *metres_per_unit_, y_up);
        }
        clip(file);
    }

    // `y_to` is where the file's Y axis is turned to.
    void convert(SceneFile& file, double scale, const glm::dvec3& y_to) const {
        const bool scales = std::abs(scale - 1) > 1e-12;
        if (!options_->converts || (!scales && y_to == y_up)) return;
        convert_coordinates(file.scene, scale, ground_axes(y_to));
        file.sampled_bounds = file.sampled_bounds.transformed(glm::dmat4(scale * ground_axes(y_to)));
        file.scene.warnings.push_back(
            std::format("it is {}{}{} to match the other files; --convert off leaves it as it is",
                        scales ? std::format("scaled by {:.7g}", scale) : "", scales && y_to != y_up ? " and " : "",
                        y_to != y_up ? "turned upright" : ""));
    }

    void clip(SceneFile& file) {
        Scene& scene = file.scene;
        if (scene.triangle_count() > 0 && options_->clip)
            scene.warnings.emplace_back("--clip cuts only points, so its triangles are all kept");
        if (scene.point_count() == 0 && options_->color)
            scene.warnings.emplace_back("--color is for points, and it has none");
        if (!options_->clip || scene.point_count() == 0) return;
        clip_clouds(scene, *options_->clip);
        was_clipped_ = true;
    }

    // Files in different coordinate systems would each be a speck, or out of sight.
    void point_out_gaps() {
        const auto gap_between = [](const Bounds& a, const Bounds& b) {
            return length(max(max(a.low - b.high, b.low - a.high), 0.0));
        };
        for (auto file = files_.begin(); file != files_.end(); ++file) {
            const Bounds& own = file->sampled_bounds;
            const auto is_near = [&](const SceneFile& other) {
                const Bounds& theirs = other.sampled_bounds;
                return !theirs.is_empty() && gap_between(own, theirs) <= far_apart * (own.radius() + theirs.radius());
            };
            const auto first = std::find_if(files_.begin(), file,
                                            [](const SceneFile& other) { return !other.sampled_bounds.is_empty(); });
            if (own.is_empty() || first == file || std::any_of(files_.begin(), file, is_near)) continue;
            file->scene.warnings.push_back(
                std::format("it lies {:.0f} units from {}; are both in one coordinate system?",
                            gap_between(own, first->sampled_bounds), first->path.string()));
        }
    }

    const SceneOptions* options_;
    std::vector<SceneFile> files_;
    std::optional<double> metres_per_unit_;  // This and `up_` are what the scans say, whatever the options do.
    std::optional<glm::dvec3> up_;
    bool was_clipped_ = false;
};

}  // namespace

Scene read_scenes(std::span<const Path> paths, const SceneOptions& options) {
    Assembly assembly(options);
    for (const Path& path : paths) assembly.add(path);
    return assembly.finish();
}

}  // namespace froxel
