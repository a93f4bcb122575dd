// Saves lists in the two fixed-stride layouts that engines use.
#include <algorithm>
#include <format>
#include <iostream>

#include "base/npy.hpp"
#include "builder/limits.hpp"
#include "cli/options.hpp"
#include "scene/captures/capture.hpp"
#include "setup/messages.hpp"

namespace froxel::cli {
namespace {

// Returns the words that a cell needs, including one for the count if that is in slot 0.
std::size_t stride_needed(CaptureReader& capture, std::size_t first_slot) {
    std::size_t longest = 0;
    for (std::size_t frame = 0; frame < capture.cameras().size(); ++frame) {
        const auto [edges, lists] = capture.frame(frame, max_lights);
        for (std::size_t cell = 0; cell < edges.cell_count(); ++cell)
            longest = std::max(longest, lists.of(cell).size());
    }
    return std::max<std::size_t>(first_slot + longest, 1);
}

void add_frame(ZipWriter& zip, std::size_t number, const CapturedFrame& frame, std::size_t stride,
               const Options& options) {
    const std::size_t cells = frame.edges.cell_count();
    if (cells * stride > max_pairs)
        throw Error(std::format("{} cells of {} words are past the limit of {}", cells, stride, max_pairs));
    std::vector<std::uint32_t> counts(cells);
    std::vector<std::uint32_t> slots(cells * stride);
    for (std::size_t cell = 0; cell < cells; ++cell) {
        counts[cell] = static_cast<std::uint32_t>(frame.lists.of(cell).size());
        if (options.counts_in_slot_0) slots[cell * stride] = counts[cell];
        std::ranges::copy(frame.lists.of(cell), slots.data() + cell * stride + (options.counts_in_slot_0 ? 1 : 0));
    }
    const auto add = [&](std::string_view name, std::string_view descr, const auto& values,
                         std::initializer_list<std::size_t> shape) {
        zip.add(zip_member(member_name(number, name), format_npy(descr, shape, std::as_bytes(std::span(values))),
                           options.compresses));
    };
    add("x_edges", "'<f8'", frame.edges.x, {frame.edges.x.size()});
    add("y_edges", "'<f8'", frame.edges.y, {frame.edges.y.size()});
    add("depths", "'<f8'", frame.edges.depths, {frame.edges.depths.size()});
    if (!options.counts_in_slot_0) add("counts", "'<u4'", counts, {cells});
    add("slots", "'<u4'", slots, {cells, stride});
}

}  // namespace

int export_lists(const Options& options) {
    const Path& path = options.input.paths.front();
    if (extension_of(options.output) != ".npz")
        throw UsageError(options.output.string() + ": the name must end in .npz");
    CaptureReader capture(path);
    const std::size_t needed = stride_needed(capture, options.counts_in_slot_0 ? 1 : 0);
    const std::size_t stride = options.stride.value_or(needed);
    if (stride < needed)
        throw Error(
            std::format("{}: a stride of {} would drop lights; it needs --stride {}", path.string(), stride, needed));

    PendingFile file(options.output);
    ZipWriter zip = within(options.output.string(), [&] { return ZipWriter(file.draft()); });
    const std::size_t frames = capture.cameras().size();
    for (std::size_t frame = 0; frame < frames; ++frame) {
        show_progress("frame", frame, frames);
        const CapturedFrame stored = capture.frame(frame, capture.lights(frame)->size());
        within(options.output.string(),
               [&] { add_frame(zip, capture.info().first_frame + frame, stored, stride, options); });
    }
    within(options.output.string(), [&] { zip.finish(); });
    file.commit();
    show_progress("frame", frames, frames);
    std::cout << std::format("{}: {} with a stride of {}\n", options.output.string(), counted(frames, "frame"), stride);
    return 0;
}

}  // namespace froxel::cli
