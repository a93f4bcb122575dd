// Parses the command line, and declares the commands. docs/command-line.md describes each option.
#pragma once

#include <optional>

#include "bench/results.hpp"
#include "setup/settings.hpp"

namespace froxel::cli {

struct Options : Settings {
    char* const* arguments = nullptr;  ///< These are the arguments as main got them.
    Path output;
    bool has_layers = false;
    std::optional<Path> stats;
    std::optional<AabbFrame> aabbs;
    bool compresses = false;
    std::optional<std::size_t> stride;
    bool counts_in_slot_0 = false;
    std::uint32_t inspected_cap = 0;
    bool as_json = false;
    BenchSetup bench;
    bool is_quick = false;
    std::optional<Path> rerun;
};

/// Each returns the exit status, or throws Error.
using Command = int (*)(const Options&);
int build(const Options& options);
int merge(const Options& options);
int export_lists(const Options& options);
int render(const Options& options);
int view(const Options& options);
int inspect(const Options& options);
int verify(const Options& options);
int bench(const Options& options);
int devices(const Options& options);

/// Throws UsageError unless the name ends as that of a capture must.
void check_capture_name(const Path& path);

/// Fills `options` and returns the command, or null after printing help. Throws UsageError.
Command parse_command_line(std::span<const char* const> arguments, Options& options);

}  // namespace froxel::cli
