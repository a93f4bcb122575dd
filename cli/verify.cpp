#include <format>
#include <iostream>

#include "builder/reference.hpp"
#include "cli/options.hpp"
#include "scene/capture.hpp"
#include "setup/messages.hpp"

namespace froxel::cli {

int verify(const Options& options) {
    const Path& path = options.input.paths.front();
    CaptureReader capture(path);
    const std::size_t stored_first = capture.info().first_frame;
    const std::size_t stored_end = stored_first + capture.cameras().size();
    const std::size_t first = std::max(options.input.first_frame, stored_first);
    const std::size_t end = std::min(options.input.end_frame.value_or(SIZE_MAX), stored_end);
    if (first >= end)
        throw Error(std::format("{}: it holds only frames {}:{}", path.string(), stored_first, stored_end));

    ListReport total;
    std::string first_fault;
    for (std::size_t number = first; number < end; ++number) {
        show_progress("frame", number - first, end - first);
        const std::size_t frame = number - stored_first;
        const auto lights = capture.lights(frame);
        const auto [edges, lists] = capture.frame(frame, lights->size());
        const ListReport report =
            check_lists({capture.cameras()[frame], capture.info().picture, edges}, *lights, lists);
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
    std::cout << std::format("{}, {} listed: missed {}, surplus {}, out of order {}, listed/touching {:.4f}\n",
                             counted(end - first, "frame"), counted(total.listed, "pair"), total.missed, total.surplus,
                             total.unordered, total.listed_per_touching());
    if (!total.is_correct()) throw Error(path.string() + ": " + first_fault);
    return 0;
}

}  // namespace froxel::cli
