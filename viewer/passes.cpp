#include "viewer/passes.hpp"

#include <algorithm>
#include <froxel_viewer_spirv.hpp>
#include <set>

namespace froxel {
namespace {

constexpr int most_backdrops = 6;  // Each costs about 0.1 ms at 1080p.
constexpr int narrowest_bloom_level = 8;

// The part of the picture that a box may cover, in clip space and with no depth.
Bounds on_screen(const Bounds& bounds, const glm::dmat4& clip_from_eye, const glm::dvec3& eye) {
    Bounds covered;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec4 clip = clip_from_eye * glm::dvec4(bounds.corner(corner) - eye, 1);
        if (clip.w <= 0) return {glm::dvec3(-1), glm::dvec3(1)};
        covered.add({glm::dvec2(clip) / clip.w, 0});
    }
    return covered;
}

}  // namespace

Recipe FramePlan::shading(const DeviceScene& scene, std::uint32_t shader) const {
    const DeviceScene::Shader& wanted = scene.shaders()[shader];
    Specialisation constants = lights;
    constants.lobes = wanted.lobes;
    constants.textured_inputs = std::bit_cast<std::array<std::uint32_t, 2>>(wanted.textured_inputs);
    constants.is_see_through = wanted.is_see_through ? VK_TRUE : VK_FALSE;
    if (wanted.is_see_through)
        return {
            spirv::forward_frag(), constants, {{vk::color_format, VK_COMPARE_OP_GREATER_OR_EQUAL, wanted.hides, true}}};
    if (path == ShadingPath::forward && !wanted.is_dense)
        return {spirv::forward_frag(),
                constants,
                {{.color = vk::color_format, .depth_test = VK_COMPARE_OP_EQUAL, .writes_depth = false}}};
    constants.shader_number = shader;
    return {spirv::resolve_comp(), constants};
}

Recipe FramePlan::debugging() const {
    Specialisation constants = for_any_material;
    constants.lookup = lights.lookup;
    return {spirv::debug_comp(), constants};
}

std::vector<Recipe> FramePlan::recipes(const DeviceScene& scene) const {
    std::vector<Recipe> all{
        {spirv::surfaces_comp(), {.has_lamps = lights.has_lamps}}, {spirv::background_comp()}, {spirv::develop_comp()}};
    for (std::uint32_t shader = 0; shader < scene.shaders().size(); ++shader) all.push_back(shading(scene, shader));
    if (bin_visible) all.push_back({spirv::reset_depths_comp()});
    if (occlusion != Occlusion::off)
        all.push_back({occlusion == Occlusion::screen ? spirv::gtao_comp() : spirv::height_ao_comp()});
    return all;
}

void Passes::over_picture(const Recipe& recipe) { pipelines_->dispatch(commands_, recipe, {targets_->size(), 1}); }

void Passes::over_level(Spirv shader, int level, bool is_first) {
    pipelines_->push(commands_, {.is_first = is_first ? 1U : 0U, .level = level});
    pipelines_->dispatch(commands_, {shader}, {gpu::level_size(targets_->size(), level), 1});
}

void Passes::over_lattice(const Recipe& recipe) {
    for (const int level : {0, 1}) {
        pipelines_->push(commands_, {.jitter = pass_.jitter, .level = level});
        const int side = level == 0 ? gpu::lattice_squares * gpu::tile_threads : 1;
        pipelines_->dispatch(commands_, recipe, {side, side, 1});
    }
}

void Passes::triangles(const gpu::Pass& pass, bool with_see_through) {
    pass_ = pass;
    const DrawList& draws = plan_->draws;
    const bool has_others = !draws.opaque.empty() || !draws.see_through.empty();
    if (!draws.dense.empty()) {
        dense_->draw_picture(commands_, pass, targets_->size(), draws.is_mirrored,
                             has_others ? &targets_->depth() : nullptr);
        timer_->end(commands_, "dense");
        if (!has_others) return;
    }
    pipelines_->push(commands_, pass);
    vk::begin_rendering(commands_, targets_->for_triangles(draws.dense.empty()));
    const auto draw = [&](Draws run) {
        Specialisation with_holes = for_any_material;
        with_holes.has_holes = VK_TRUE;
        const bool is_solid = run.front()->style.coverage == Coverage::solid;
        pipelines_->use(
            commands_, {spirv::triangles_frag(), is_solid ? Specialisation{} : with_holes, {{.color = vk::id_format}}});
        record_draws(commands_, run, Faces::visible, plan_->draws.is_mirrored);
    };
    for_each_run(plan_->draws.opaque, [](const Draw& each) { return each.style.coverage; }, draw);
    if (with_see_through && !plan_->draws.see_through.empty()) draw(plan_->draws.see_through);
    vkCmdEndRendering(commands_);
    vk::barrier(commands_);
    timer_->end(commands_, "triangles");
}

void Passes::surfaces() {
    over_picture({spirv::surfaces_comp(), {.has_lamps = plan_->lights.has_lamps}});
    timer_->end(commands_, "shadows");
    if (plan_->occlusion == Occlusion::off) return;
    over_picture({plan_->occlusion == Occlusion::screen ? spirv::gtao_comp() : spirv::height_ao_comp()});
    over_picture({spirv::ao_blur_comp()});
    timer_->end(commands_, "ao");
}

void Passes::forward() {
    if (plan_->draws.opaque.empty()) return;
    std::vector<const Draw*> draws = plan_->draws.opaque;
    const auto shader_of = [](const Draw& draw) { return draw.style.shader; };
    std::ranges::sort(draws, {}, [&](const Draw* draw) { return std::pair(shader_of(*draw), draw); });
    vk::begin_rendering(commands_, targets_->for_color());
    for_each_run(draws, shader_of, [&](Draws run) {
        pipelines_->use(commands_, plan_->shading(*scene_, shader_of(*run.front())));
        record_draws(commands_, run, Faces::visible, plan_->draws.is_mirrored);
    });
    vkCmdEndRendering(commands_);
    vk::barrier(commands_);
    timer_->end(commands_, "forward");
}

void Passes::resolve(Draws draws) {
    if (draws.empty()) return;
    std::set<std::uint32_t> shaders;
    for (const Draw* draw : draws) shaders.insert(draw->style.shader);
    for (const std::uint32_t shader : shaders) over_picture(plan_->shading(*scene_, shader));
    timer_->end(commands_, "resolve");
}

void Passes::capture_backdrop() {
    vkCmdEndRendering(commands_);
    vk::barrier(commands_);
    over_picture({spirv::backdrop_comp()});
    for (int level = 1; level <= gpu::last_level(targets_->size()); ++level) over_level(spirv::halve_comp(), level);
    pipelines_->push(commands_, pass_);
    vk::begin_rendering(commands_, targets_->for_color());
}

// The picture is captured again where one thing refracts another that was drawn since the last capture.
void Passes::see_through() {
    if (plan_->draws.see_through.empty()) return;
    int backdrops = 0;
    std::vector<Bounds> uncaptured;
    vk::begin_rendering(commands_, targets_->for_color());
    for_each_run(
        plan_->draws.see_through, [](const Draw& draw) { return draw.instance; },
        [&](Draws instance) {
            const DeviceScene::Style& style = instance.front()->style;
            const Bounds covered =
                on_screen(scene_->instance_bounds()[instance.front()->instance], pass_.clip_from_eye, plan_->eye);
            const auto overlaps = [&](const Bounds& other) {
                return all(lessThanEqual(max(covered.low, other.low), min(covered.high, other.high)));
            };
            if (style.refracts && backdrops < most_backdrops &&
                (backdrops == 0 || std::ranges::any_of(uncaptured, overlaps))) {
                capture_backdrop();
                uncaptured.clear();
                ++backdrops;
            }
            if (uncaptured.size() < 256) uncaptured.emplace_back();  // Past that, the last grows to hold the rest.
            uncaptured.back().add(covered);

            pipelines_->use(commands_, plan_->shading(*scene_, style.shader));
            // Backs before fronts is right for anything convex. What hides its own back is drawn the cheaper way round.
            for (const Faces faces : scene_->shaders()[style.shader].hides ? std::array{Faces::fronts, Faces::backs}
                                                                           : std::array{Faces::backs, Faces::fronts})
                record_draws(commands_, instance, faces, plan_->draws.is_mirrored);
        });
    vkCmdEndRendering(commands_);
    vk::barrier(commands_);
    timer_->end(commands_, "see_through");
}

void Passes::shade(const gpu::Pass& pass) {
    triangles(pass, false);
    if (pass.first_light == 0 && plan_->bin_visible) {
        pipelines_->dispatch_groups(commands_, {spirv::reset_depths_comp()},
                                    gpu::divide_up(plan_->cell_count, gpu::tile_threads * gpu::tile_threads));
        surfaces();
        plan_->bin_visible(commands_);
        pipelines_->push(commands_, pass);
        timer_->end(commands_, "binning");
    } else if (pass.first_light == 0) {
        surfaces();
    }
    over_picture({spirv::background_comp()});
    timer_->end(commands_, "background");
    if (plan_->path == ShadingPath::forward) {
        forward();
    } else {
        resolve(plan_->draws.opaque);
    }
    resolve(plan_->draws.dense);
    see_through();
    over_picture({spirv::accumulate_comp()});
    timer_->end(commands_, "anti_aliasing");
}

void Passes::debug(const gpu::Pass& pass) {
    triangles(pass, true);
    surfaces();
    over_picture(plan_->debugging());
    over_picture({spirv::accumulate_comp()});
    timer_->end(commands_, "debug");
}

void Passes::glow() {
    vkCmdFillBuffer(commands_, targets_->glows(), 0, VK_WHOLE_SIZE, 0);
    vk::barrier(commands_);
    pipelines_->push(commands_, {});
    pipelines_->dispatch_groups(commands_, {spirv::glow_comp()},
                                gpu::divide_up(plan_->glowing_lights, gpu::tile_threads * gpu::tile_threads));
    timer_->end(commands_, "glow");
}

void Passes::bloom() {
    int last = 1;
    while (gpu::level_size(targets_->size(), last + 1).y >= narrowest_bloom_level) ++last;
    for (int level = 1; level <= last; ++level) over_level(spirv::halve_comp(), level, level == 1);
    for (int level = last - 1; level >= 1; --level) over_level(spirv::bloom_comp(), level);
    timer_->end(commands_, "bloom");
}

void Passes::develop() {
    if (plan_->is_temporal) {
        over_picture({spirv::temporal_comp()});
        timer_->end(commands_, "anti_aliasing");
    }
    if (plan_->meters) {
        over_lattice({spirv::meter_comp()});
        timer_->end(commands_, "develop");
    }
    if (plan_->glowing_lights > 0) glow();
    if (plan_->blooms) bloom();
    pipelines_->push(commands_, {});
    over_picture({spirv::develop_comp()});
    timer_->end(commands_, "develop");
}

void Passes::census() {
    over_lattice({spirv::census_comp(), {.lookup = plan_->lights.lookup}});
    timer_->end(commands_, "census");
}

void Passes::probe(glm::ivec2 pixel) {
    if (!plan_->draws.see_through.empty()) triangles(pass_, true);
    pipelines_->push(commands_, {.jitter = pass_.jitter, .view = {.corner = pixel}});
    pipelines_->dispatch(commands_, {spirv::probe_comp(), {.lookup = plan_->lights.lookup}}, {1, 1, 1});
}

void Passes::layers(const gpu::Pass& pass) {
    triangles(pass, true);
    over_picture({spirv::layers_comp(), for_any_material});
    timer_->end(commands_, "layers");
}

}  // namespace froxel
