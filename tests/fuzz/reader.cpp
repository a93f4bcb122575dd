// libFuzzer's entry. Each input is written to the file that FROXEL_FUZZ_FILE names, whose extension chooses the reader.
#include <cstdlib>
#include <fstream>

#include "tests/support/readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    static const froxel::Path path = std::getenv("FROXEL_FUZZ_FILE");
    std::ofstream(path, std::ios::binary).write(bytes, static_cast<std::streamsize>(size));
    try {
        froxel::test::read_any(path);
    } catch (const froxel::Error&) {
        return 0;
    }
    return 0;
}
