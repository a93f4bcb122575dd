// Seeded random input to the real window. FROXEL_MONKEY_INPUTS and FROXEL_MONKEY_SEED set its length and its seed.
#include <format>
#include <iostream>

#include "base/random.hpp"
#include "tests/support/window_scenes.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 first_size{420, 300};
constexpr std::size_t usual_inputs = 40;
constexpr std::size_t inputs_between_checks = 20;

std::size_t number_from(const char* variable, std::size_t otherwise) {
    const char* const text = std::getenv(variable);
    return text == nullptr ? otherwise : std::stoul(text);
}

// Each input is a piece of a command for xdotool. None quits, and none types a slash, so files stay in the folder.
class Monkey {
public:
    Monkey(std::uint64_t seed, std::string window) : random_(seed), window_(std::move(window)) {}

    std::string next() {
        const std::size_t kind = random_.below(100);
        if (kind < 30) return move() + click();
        if (kind < 42) return drag();
        if (kind < 54)
            return move() + std::format("click --delay 0 --repeat {} {} ", 1 + random_.below(8), any_of({"4", "5"}));
        if (kind < 58) return move() + click() + click();
        if (kind < 61) return move();
        if (kind < 65) return type_into_a_field();
        if (kind < 66) return open_a_file();
        if (kind < 67) return resize();
        if (kind < 68) return keys(any_of({"F11 F11", "Tab", "F1", "r", "p"}));
        return keys(any_of({"w",     "a", "s", "d", "q", "e", "shift+w", "f",      "c",      "o",      "u",
                            "space", "m", "g", "k", "l", "l", "t",       "Delete", "Return", "Tab Tab"}));
    }

private:
    std::string any_of(std::initializer_list<const char*> words) { return words.begin()[random_.below(words.size())]; }
    static std::string keys(const std::string& names) { return "key --delay 4 " + names + " "; }
    static std::string click() { return "mousedown 1 mouseup 1 "; }

    std::string move() {
        const std::size_t x = random_.below(size_.x);
        return std::format("mousemove {} {} ", x, random_.below(size_.y));
    }

    std::string drag() {
        const std::string button = any_of({"1", "1", "2", "3"});
        std::string input = move();
        input += "mousedown " + button + " " + move();
        if (random_.below(4) == 0) input += keys(any_of({"Delete", "l", "w", "o", "Tab Tab"}));
        return input + move() + "mouseup " + button + " ";
    }

    // Ctrl and a click let a slider take any number.
    std::string type_into_a_field() {
        const std::string input = move() + "keydown ctrl " + click() + "keyup ctrl " + keys("shift shift");
        return input +
               keys(any_of({"0", "minus 5", "7 7", "1 e 3 0", "minus 1 e 3 0", "1 e minus 3 0", "n a n", "i n f"}) +
                    " Return");
    }

    std::string open_a_file() {
        return keys("ctrl+o shift shift " +
                    any_of({"l a s t period j s o n", "f i r s t period j s o n", "l i g h t s period c s v",
                            "c a m e r a period j s o n", "s k y period h d r", "p a i n t period m t l x", "x"}) +
                    " Return");
    }

    std::string resize() {
        size_ = random_.below(4) == 0 ? glm::ivec2(random_.in_box({20, 20, 0}, {480, 480, 0})) : first_size;
        return std::format("windowsize {} {} {} ", window_, size_.x, size_.y);
    }

    Random random_;
    std::string window_;
    glm::ivec2 size_ = first_size;
};

using WindowMonkey = WindowOnScene;

TEST_P(WindowMonkey, NeitherCrashesNorHangsAndItsSetupOpens) {
    const std::size_t count = number_from("FROXEL_MONKEY_INPUTS", usual_inputs);
    for (const char* name : {"sky.hdr", "paint.mtlx", "pixel.png"}) copy(fixture_path("formats") / name, folder / name);
    ASSERT_NO_FATAL_FAILURE(start_on_scene(first_size));
    folder.write("first.json", save_setup().dump());
    desktop->act("key Tab");

    Monkey monkey(100 * number_from("FROXEL_MONKEY_SEED", 1) + static_cast<std::size_t>(GetParam()), id);
    for (std::size_t done = 0; done < count;) {
        std::string inputs;
        for (const std::size_t end = std::min(done + inputs_between_checks, count); done < end; ++done)
            inputs += monkey.next();
        SCOPED_TRACE(std::format("up to input {}, which ended with: {}", done, inputs));
        // A click in the corner closes any list or field, which would take the keys. One that is just opening takes
        // two.
        for (int i = 0; i < 2; ++i) inputs += "mousemove 1 1 mousedown 1 mouseup 1 key --delay 4 shift shift ";
        desktop->act(inputs);
        ASSERT_NO_THROW(save_setup());
    }
    const std::string said = close();
    EXPECT_THAT(said, testing::Not(HasSubstr("Vulkan")));
    std::cerr << said;
    succeed("inspect last.json");
}

FROXEL_ON_EVERY_SCENE(WindowMonkey);

}  // namespace
}  // namespace froxel::test
