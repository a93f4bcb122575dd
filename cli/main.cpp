#include <csignal>
#include <iostream>

#include "base/files_read.hpp"
#include "cli/options.hpp"
#include "setup/hardware.hpp"

namespace {

// After a fault, the stack cannot always be unwound; see vk::Device::drain.
[[noreturn]] void end_at_once() {
    try {
        if (std::current_exception()) throw;
    } catch (const std::exception& error) {
        std::cerr << "froxel: " << froxel::cause_of(error) << '\n';
        if (dynamic_cast<const froxel::DeviceLost*>(&error) != nullptr) std::quick_exit(1);
    }
    std::abort();
}

}  // namespace

int main(int argc, char** argv) {
    using namespace froxel;
    // A file that outgrows its limit is then an error like a full disk.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    std::set_terminate(end_at_once);
    try {
        vk::search_beside_loader();
        const FilesRead inputs_to_keep;
        cli::Options options;
        options.arguments = argv;
        const cli::Command command = cli::parse_command_line({argv, argv + argc}, options);
        const int status = command == nullptr ? 0 : command(options);
        return has_validation_messages() ? 1 : status;
    } catch (const UsageError& error) {
        std::cerr << "froxel: " << error.what() << " (see --help)\n";
        return 2;
    } catch (const std::exception& error) {
        std::cerr << "froxel: " << cause_of(error) << '\n';
        return 1;
    }
}
