// Walks the lights that reach a point, whichever way they are listed.
//
// A list is taken 32 entries at a time. A cheap loop first marks those in range, so that each round of the costly one
// gives every lane a light to shade. Where lists are long, the lanes of a subgroup share the first test of each entry.
#include "shaders/frame.glsl"
#include "shaders/shared/zbin.h"

const uint long_list = 24u;       // From so many entries on, a subgroup shares the first test.
const uint long_stretch = 2048u;  // A z-bin counts as long from so many lights on.
const int few_lights = 8;         // With fewer candidates in a window, sharing is not worth it.

struct LightWalk {
    vec3 position;  // It is measured from the lights' origin.
    uint count;     // All light batches together must visit so many entries.
    uint next;      // This and `end` count entries, or words of a z-bin tile's mask.
    uint end;
    uint window;     // The lowest bit of `marks` stands for this entry.
    uint marks;      // These lights are in range, and are yet to be returned.
    bool takes_all;  // Whether an entry is a light's index itself.
    bool is_long;
    vec4 ball;  // It holds the subgroup's points that share a long list.
    ZBin stretch;
    uint mask_start;
};

uint light_at(bool takes_all, uint entry) { return takes_all ? entry : frame.lights.job.indices.at[entry]; }

bool reaches(uint light, vec4 ball) {
    LightSphere sphere = frame.lights.job.spheres.at[light];
    vec3 offset = sphere.position - ball.xyz;
    return dot(offset, offset) < square(sphere.range + ball.w);
}

// These two take whichever lanes are active at each step, so they are right however a subgroup has split.
vec4 ball_about_cell_mates(vec3 position, int cell) {
    for (;;) {
        if (cell != subgroupBroadcastFirst(cell)) continue;
        vec3 centre = 0.5 * (subgroupMin(position) + subgroupMax(position));
        return vec4(centre, 1.001 * subgroupMax(distance(position, centre)));
    }
}

// Rules out lights among the `count` entries of the window. It is not worth it for a few.
uint shared_marks(LightWalk walk, uint count, bool is_worth_it) {
    uint marks = ~0u;
    for (bool is_waiting = walk.is_long && is_worth_it;;) {
        uvec4 waiting = subgroupBallot(is_waiting);
        if (waiting == uvec4(0u)) return marks;
        uvec4 lanes = subgroupBallot(true);
        uint leader = subgroupBallotFindLSB(waiting);
        uvec3 window = subgroupShuffle(uvec3(walk.window, count, walk.takes_all), leader);
        vec4 ball = subgroupShuffle(walk.ball, leader);
        uint found = 0u;
        for (uint i = subgroupBallotExclusiveBitCount(lanes); i < window.y; i += subgroupBallotBitCount(lanes))
            found |= uint(reaches(light_at(window.z != 0u, window.x + i), ball)) << i;
        // A lane that has dropped out has not done its share, and then nothing is ruled out.
        found = subgroupBallot(true) == lanes ? subgroupOr(found) : ~0u;
        if (is_waiting && uvec3(walk.window, count, walk.takes_all) == window && walk.ball == ball) {
            marks = found;
            is_waiting = false;
        }
        if (gl_SubgroupInvocationID == leader) is_waiting = false;
    }
}

LightWalk start_walk(vec3 from_eye, uint first, uint budget) {
    BinJob job = frame.lights.job;
    LightWalk walk;
    walk.position = from_eye + job.grid.eye;
    walk.count = walk.next = walk.end = walk.marks = 0u;
    walk.takes_all = walk.is_long = false;
    walk.ball = vec4(0.0);
    if (lists_fell_short()) return walk;

    ivec3 place = cell_of(job.grid, from_eye);
    if (lookup == lookup_zbin) {
        uint bin = zbin_start(job, zbin_of(job.grid, dot(job.grid.forward, from_eye)));
        walk.stretch = ZBin(job.indices.at[bin], job.indices.at[bin + 1u]);
        walk.mask_start = zbin_mask_start(job, cell_index(job.grid, ivec3(place.xy, 0)));
        walk.next = walk.stretch.first / 32u;
        walk.end = divide_up(walk.stretch.end, 32u);
        walk.is_long = walk.stretch.end > walk.stretch.first + long_stretch;
        if (walk.is_long) walk.ball = ball_about_cell_mates(walk.position, cell_index(job.grid, place));
        return walk;
    }
    Cell cell = lookup == lookup_all ? Cell(0u, 0u) : job.cells.at[cell_index(job.grid, place)];
    walk.takes_all = lookup == lookup_all || (job.cap != 0u && cell.count > job.cap);
    if (walk.takes_all) cell = Cell(0u, job.light_count);
    walk.count = cell.count;
    walk.next = cell.offset + min(first, cell.count);
    walk.end = cell.offset + min(first + budget, cell.count);
    walk.is_long = lookup != lookup_all && walk.end - walk.next >= long_list;  // `none` stays plain brute force.
    if (walk.is_long) walk.ball = ball_about_cell_mates(walk.position, cell_index(job.grid, place));
    return walk;
}

// Returns the next word of the tile's mask that has any light of this batch.
uint zbin_candidates(inout LightWalk walk, uint first, uint budget) {
    uint bits = 0u;
    for (; bits == 0u && walk.next < walk.end; ++walk.next)
        bits = frame.lights.job.indices.at[walk.mask_start + walk.next] & zbin_bits(walk.stretch, walk.next);
    walk.window = 32u * (walk.next - 1u);
    bool is_in_batch = walk.count - first < budget;  // A word goes with the batch of its first light.
    walk.count += uint(bitCount(bits));
    return is_in_batch ? bits : 0u;
}

// Marks the lights in range among the next entries. Returns false, to all lanes at once, when none has any left.
bool next_window(inout LightWalk walk, uint first, uint budget) {
    if (subgroupBallot(walk.next < walk.end) == uvec4(0u)) return false;
    uint candidates;
    uint count;
    if (lookup == lookup_zbin) {
        candidates = zbin_candidates(walk, first, budget);
        count = min(frame.lights.job.light_count - walk.window, 32u);
    } else {
        count = min(walk.end - walk.next, 32u);
        candidates = bitfieldExtract(~0u, 0, int(count));
        walk.window = walk.next;
        walk.next += count;
    }
    if (lookup != lookup_all) candidates &= shared_marks(walk, count, bitCount(candidates) >= few_lights);
    walk.marks = 0u;
    while (candidates != 0u) {  // It takes two at a time, so that their loads overlap.
        uvec2 bits = uvec2(findLSB(candidates), findMSB(candidates));
        candidates &= ~(1u << bits.x | 1u << bits.y);
        for (int i = 0; i < 2; ++i)
            walk.marks |= uint(reaches(light_at(walk.takes_all, walk.window + bits[i]), vec4(walk.position, 0.0)))
                          << bits[i];
    }
    return true;
}

uint take_marked(inout LightWalk walk) {
    uint bit = uint(findLSB(walk.marks));
    walk.marks &= walk.marks - 1u;
    return light_at(walk.takes_all, walk.window + bit);
}
