#include "builder/motion.hpp"

#include "base/parallel.hpp"
#define FROXEL_HOST
#include "builder/motion_kernel.h"

namespace froxel {

std::span<const Kernel> motion_kernels();  // The build generates this.

namespace {

constexpr std::size_t lights_per_task = 4096;

// The time is brought within one period, where a float still resolves it.
gpu::Movement movement_of(const Motion& motion, const glm::dvec3& origin) {
    const double period = motion.circling.band_width == 0 ? gpu::swing_period_seconds : gpu::circling_period_seconds;
    return {origin, static_cast<float>(std::fmod(motion.seconds, period)), motion.first_light, motion.circling};
}

}  // namespace

Light moved_light(Light at_rest, std::uint32_t index, const Motion& motion) {
    const gpu::LightSphere sphere{at_rest.position,
                                  static_cast<float>(std::min<double>(at_rest.range, gpu::unbounded_range))};
    at_rest.position += offset_of(movement_of(motion, glm::dvec3(0)), sphere, index);
    return at_rest;
}

Lights moved_lights(Lights at_rest, const Motion& motion) {
    parallel_for(at_rest.size(), lights_per_task,
                 [&](std::size_t i) { at_rest[i] = moved_light(at_rest[i], static_cast<std::uint32_t>(i), motion); });
    return at_rest;
}

LightGeometry moved_geometry(LightGeometry at_rest, const glm::dvec3& origin, const Motion& motion) {
    parallel_for(at_rest.spheres.size(), lights_per_task, [&, movement = movement_of(motion, origin)](std::size_t i) {
        at_rest.spheres[i].position += offset_of(movement, at_rest.spheres[i], static_cast<std::uint32_t>(i));
    });
    return at_rest;
}

Plan plan_motion(Address at_rest, Address moved, std::size_t count, const glm::dvec3& origin, const Motion& motion) {
    const gpu::MotionJob job{.at_rest = at_rest,
                             .moved = moved,
                             .movement = movement_of(motion, origin),
                             .light_count = static_cast<std::uint32_t>(count)};
    Plan plan(motion_kernels(), {});
    plan.launch("move", gpu::divide_up(job.light_count, gpu::motion_threads), gpu::motion_threads, job);
    return plan;
}

}  // namespace froxel
