#include "tests/support/desktop.hpp"

#include <arpa/inet.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <format>
#include <thread>

namespace froxel::test {

Process::Process(const std::string& command) {
    std::array<std::string, 3> words{"sh", "-c", command};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    if (posix_spawn(&id_, "/bin/sh", nullptr, nullptr, arguments.data(), environ) != 0)
        throw Error("cannot start " + command);
}

Process::~Process() {
    if (status()) return;
    kill(id_, SIGTERM);
    if (eventually([this] { return status().has_value(); })) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

std::optional<int> Process::status() {
    if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_) status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : -1;
    return status_;
}

bool eventually(const std::function<bool()>& holds) {
    using Clock = std::chrono::steady_clock;
    for (const auto end = Clock::now() + std::chrono::minutes(1); Clock::now() < end;) {
        if (holds()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

bool Desktop::is_installed() { return exists(Path(FROXEL_XVFB)) && exists(Path(FROXEL_XDOTOOL)); }

Desktop::Desktop()
    : server_(
          std::format("exec {} -displayfd 3 -screen 0 800x800x24 -nolisten tcp -noreset -fbdir {} 3> {} 2> /dev/null",
                      shell_word(FROXEL_XVFB), shell_word(folder_.path()), shell_word(folder_ / "number"))) {
    if (!eventually([this] { return exists(folder_ / "number") && read_file(folder_ / "number").ends_with('\n'); }))
        throw Error("Xvfb did not start");
    display_ = ":" + std::to_string(std::stoi(read_file(folder_ / "number")));
}

std::string Desktop::act(const std::string& arguments) const {
    Process tool(std::format("exec {}{} {} > {}", variables(), shell_word(FROXEL_XDOTOOL), arguments,
                             shell_word(folder_ / "said")));
    eventually([&] { return tool.status().has_value(); });
    return read_file(folder_ / "said");
}

void Desktop::end() const { kill(server_.id(), SIGTERM); }

// The file is an X window dump, whose header is big-endian words.
Image Desktop::grab() const {
    const std::string file = read_file(folder_ / "Xvfb_screen0");
    const auto word = [&](std::size_t index) { return ntohl(load<std::uint32_t>(&file.at(4 * index))); };
    Image image{.size = {word(4), word(5)}};
    image.rgba.assign(file.begin() + word(0) + std::ptrdiff_t{12} * word(19), file.end());
    for (std::size_t at = 0; at + 4 <= image.rgba.size(); at += 4) {
        std::swap(image.rgba[at], image.rgba[at + 2]);
        image.rgba[at + 3] = 255;
    }
    return image;
}

}  // namespace froxel::test
