#include <format>
#include <iostream>

#include "builder/reference.hpp"
#include "cli/options.hpp"
#include "scene/captures/capture.hpp"
#include "scene/formats/camera_file.hpp"
#include "setup/messages.hpp"

namespace froxel::cli {
namespace {

// Returns the camera that an engine meant, if it gave the transform from the camera to the world as its view.
Camera with_view_inverted(const Camera& camera, glm::ivec2 picture) {
    EngineMatrices matrices = matrices_of(camera, picture);
    matrices.view_from_world = inverse(matrices.view_from_world);
    return camera_from_matrices(matrices, camera.near, camera.far);
}

// Lists that do not fit their lights are more often described wrongly than made wrongly. This tries the usual mistakes
// on another engine's frame, and names one that would explain the report. It returns nothing if none does.
std::string likely_mistake(CaptureReader& capture, const ListReport& report) {
    const bool is_mostly_surplus = report.surplus > report.listed / 2;
    if (!capture.info().is_foreign || (report.missed == 0 && report.touching > 0 && !is_mostly_surplus)) return "";
    const auto lights = capture.lights(0);
    const CapturedFrame frame = capture.frame(0, lights->size());
    const glm::ivec2 picture = capture.info().picture;
    const Camera& camera = capture.cameras().front();
    const auto is_explained_by = [&](const Camera& other) {
        const ListReport again = check_lists({other, picture, frame.edges}, *lights, frame.lists);
        return again.touching > 0 && again.missed == 0 && (report.missed > 0 || again.touching > 2 * report.touching);
    };
    if (is_explained_by(with_view_inverted(camera, picture)))
        return "the lists fit the inverse of its 'view', which must take the world to the camera";
    if (frame.edges.depths.back() <= 1 && report.surplus > 0.9 * double(report.listed)) return depths_are_normalised;
    Camera upside_down = camera;
    upside_down.view_from_world = glm::dmat3(1, 0, 0, 0, -1, 0, 0, 0, 1) * camera.view_from_world;
    return is_explained_by(upside_down)
               ? "the lists fit if their rows start at the bottom, but they must start at the top"
               : "";
}

}  // namespace

int verify(const Options& options) {
    const Path& path = options.input.paths.front();
    CaptureReader capture(path);
    const FrameRange stored = capture.frames();
    const auto [first, end] = options.input.frames.value_or(stored).intersect(stored);
    if (first >= end)
        throw Error(std::format("{}: it holds only frames {}:{}", path.string(), stored.first, stored.end));

    ListReport total;
    std::string first_fault;
    bool has_lights = false;
    for (std::size_t number = first; number < end; ++number) {
        show_progress("frame", number - first, end - first);
        const std::size_t frame = number - stored.first;
        const auto lights = capture.lights(frame);
        const auto [edges, lists] = capture.frame(frame, lights->size());
        const ListReport report =
            check_lists({capture.cameras()[frame], capture.info().picture, edges}, *lights, lists);
        has_lights |= !lights->empty();
        total.listed += report.listed;
        total.touching += report.touching;
        total.missed += report.missed;
        total.surplus += report.surplus;
        total.unordered += report.unordered;
        if (report.is_correct() || !first_fault.empty()) continue;
        const std::optional<Pair>& pair = report.first_missed;
        first_fault = pair ? std::format("frame {}: cell ({}, {}, {}) lacks light {}", number, pair->cell.x,
                                         pair->cell.y, pair->cell.z, pair->light)
                           : std::format("frame {}: a list is not ascending, or names a light twice", number);
    }
    show_progress("frame", end - first, end - first);
    std::cout << std::format("{}, {} listed: missed {}, surplus {}, out of order {}, listed/touching {}\n",
                             counted(end - first, "frame"), counted(total.listed, "pair"), total.missed, total.surplus,
                             total.unordered,
                             total.touching > 0 ? std::format("{:.4f}", total.listed_per_touching()) : "-");
    std::string fault = first_fault;
    std::string cause = has_lights ? likely_mistake(capture, total) : "";
    if (has_lights && total.touching == 0) {
        fault = "no light touches the grid in any frame, so nothing was checked";
        if (cause.empty()) cause = camera_sees_no_light;
    }
    if (fault.empty() && !cause.empty()) fault = "most listed lights do not touch their cells";
    if (!fault.empty()) throw Error(path.string() + ": " + fault + (cause.empty() ? "" : "; " + cause));
    return 0;
}

}  // namespace froxel::cli
