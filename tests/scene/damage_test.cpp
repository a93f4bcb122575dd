// Every reader, on files that are cut short or have bytes changed. tests/fuzz does the same for longer.
#include "base/npy.hpp"
#include "base/random.hpp"
#include "scene/formats/file_format.hpp"
#include "scene/formats/read_scene.hpp"
#include "tests/support/files.hpp"
#include "tests/support/readers.hpp"

namespace froxel::test {
namespace {

TEST(DamagedFiles, AreReadOrRefusedByName) {
    const Folder folder;
    copy(fixture_path("formats"), folder.path());
    for (const std::string& name : folder.names()) {
        SCOPED_TRACE(name);
        const std::string sound = read_file(folder / name);
        read_any(folder / name);
        Random random(sound.size());
        int refused = 0;
        for (int round = 0; round < 300; ++round) {
            std::string damaged = round % 3 == 0 ? sound.substr(0, random.below(sound.size())) : sound;
            for (int i = 0; i < round % 3; ++i)
                damaged[random.below(sound.size())] = static_cast<char>(random.below(256));
            const std::string message = error_of([&] { read_any(folder.write(name, damaged)); });
            if (message == "(no error)") continue;
            ++refused;
            EXPECT_THAT(message, testing::StartsWith((folder / name).string())) << "round " << round;
            EXPECT_THAT(message, testing::Not(HasSubstr("out of memory"))) << "round " << round;
        }
        EXPECT_GT(refused, 10);
        folder.write(name, sound);
    }
}

TEST(DamagedFiles, AHeaderThatClaimsTooMuchIsRefused) {
    const Folder folder;
    const auto refusal = [&](const Path& name, const std::string& bytes) {
        return error_of([&] { read_scene(folder.write(name, bytes)); });
    };
    for (const std::string format : {"ascii", "binary_little_endian"}) {
        EXPECT_THAT(refusal("a.ply", "ply\nformat " + format +
                                         " 1.0\nelement vertex 2000000000\nproperty float x\nproperty float y\n"
                                         "property float z\nend_header\n0 0 0\n"),
                    HasSubstr("cut short"));
    }
    for (const Path name : {"bytes.las", "bytes.laz"}) {
        std::string bytes = read_file(fixture_path("formats" / name));
        bytes[110] = 100;  // The highest byte of the number of points.
        EXPECT_THAT(refusal(name, bytes), HasSubstr("cut short"));
    }
}

TEST(DamagedFiles, ASizeThatIsNotAWholeNumberIsRefused) {
    const std::array<std::size_t, 2> shape{1000, 4};
    for (const char* extent : {"7e60", "-100", "10.5"}) {
        std::string bytes = npy_header("'<f4'", shape) + std::string(16000, '\0');
        bytes.replace(bytes.find("1000"), 4, extent);
        EXPECT_THAT(error_of([&] { NpyArray{bytes}; }), HasSubstr("must be a whole number")) << extent;
    }
}

TEST(Corpus, EverySceneAndScanOpensWhole) {
    FROXEL_NEED_CORPUS();
    int opened = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus_file(""))) {
        if (!entry.is_regular_file() || has_table_extension(entry) || !is_scene(format_of(entry))) continue;
        const Scene scene = read_scene(entry);
        EXPECT_THAT(scene.warnings, testing::Each(testing::Not(HasSubstr("leaving out a"))));
        EXPECT_FALSE(scene.bounds().is_empty()) << entry;
        ++opened;
    }
    EXPECT_GT(opened, 0);
}

}  // namespace
}  // namespace froxel::test
