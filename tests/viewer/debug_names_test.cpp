// What Nsight and RenderDoc are told of a frame. The linker sends the program's look-ups of Vulkan functions through
// this file, which listens in on those of VK_EXT_debug_utils.
#include <gmock/gmock.h>

#include <mutex>

#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

struct Told {
    std::multimap<VkObjectType, std::string> names;
    std::vector<std::string> labels;
    int open_labels = 0;
};

std::mutex told_mutex;  // Pipelines are made and named on several threads.
Told* told = nullptr;
vk::DebugUtils real;

VkResult set_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
    const std::scoped_lock lock(told_mutex);
    if (told != nullptr) told->names.emplace(info->objectType, info->pObjectName);
    return real.set_name(device, info);
}

void begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
    if (told != nullptr && told->open_labels++ == 0) told->labels.emplace_back(label->pLabelName);
    real.begin_label(commands, label);
}

void end_label(VkCommandBuffer commands) {
    if (told != nullptr) --told->open_labels;
    real.end_label(commands);
}

template <class Function>
PFN_vkVoidFunction listen_in(Function& own, PFN_vkVoidFunction found, Function listener) {
    own = reinterpret_cast<Function>(found);
    return reinterpret_cast<PFN_vkVoidFunction>(listener);
}

TEST(DebugNames, ToolsSeeEachPassAndEachObjectByName) {
    device();
    Told frame;
    told = &frame;
    Material glass = matte(0.5);
    glass.flags = gpu::material_blended;
    Scene scene = floor_scene(matte(0.5));
    scene.materials.push_back(glass);
    scene.instances.push_back({.material = 1});
    const Look look{.lighting = default_rig(up), .path = ShadingPath::resolve};
    EXPECT_NO_THROW(render(scene, unlit_request(from_above(4), look), {16, 16}));
    told = nullptr;

    EXPECT_THAT(frame.labels,
                testing::ElementsAre("binning", "shadow maps", "visibility buffer", "depths, normals and shadow mask",
                                     "ambient occlusion", "background", "visibility buffer resolve",
                                     "transparent shading", "accumulation", "tone map"));
    EXPECT_EQ(frame.open_labels, 0);
    using testing::Pair;
    EXPECT_THAT(frame.names,
                testing::IsSupersetOf(
                    {Pair(VK_OBJECT_TYPE_IMAGE, "visibility buffer"), Pair(VK_OBJECT_TYPE_IMAGE, "sun maps"),
                     Pair(VK_OBJECT_TYPE_BUFFER, "shadow mask"), Pair(VK_OBJECT_TYPE_PIPELINE, "tone_map_comp")}));
    EXPECT_THAT(frame.names, testing::Each(Pair(testing::_, testing::Not(""))));
}

TEST(DebugNames, NeedNoValidationLayer) { EXPECT_NE(vk::Instance().debug_utils().set_name, nullptr); }

TEST(PipelineKeys, DifferByTheirVertexShader) {
    const PipelineKey key{.raster = vk::RasterState{}};
    PipelineKey other = key;
    EXPECT_TRUE(std::is_eq(key <=> other));
    other.vertex = FROXEL_SHADER(large_primitives_vert);
    EXPECT_TRUE(std::is_neq(key <=> other));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's --wrap sets these names.
extern "C" PFN_vkVoidFunction __real_vkGetInstanceProcAddr(VkInstance instance, const char* name);
extern "C" PFN_vkVoidFunction __wrap_vkGetInstanceProcAddr(VkInstance instance, const char* name) {
    const PFN_vkVoidFunction found = __real_vkGetInstanceProcAddr(instance, name);
    const std::string_view wanted = found != nullptr ? name : "";
    if (wanted == "vkSetDebugUtilsObjectNameEXT") return listen_in(real.set_name, found, set_name);
    if (wanted == "vkCmdBeginDebugUtilsLabelEXT") return listen_in(real.begin_label, found, begin_label);
    if (wanted == "vkCmdEndDebugUtilsLabelEXT") return listen_in(real.end_label, found, end_label);
    return found;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace froxel::test
