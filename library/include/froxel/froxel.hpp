// Froxel's light binner as a library. It needs C++17, and neither Vulkan nor CUDA's headers. docs/library.md is its
// manual. Every function throws std::runtime_error, with a message for users, when it cannot do its job.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

struct CUstream_st;

#pragma GCC visibility push(default)

namespace froxel {

/// A camera. The matrices are column-major; see "Cameras" in docs/formats.md.
struct View {
    std::array<double, 16> view{};
    std::array<double, 16> projection{};
    double near_depth = 0.1;
    double far_depth = 100;
    int width = 1920;
    int height = 1080;
    bool forward_is_plus_z = false;  ///< Set it only for a left-handed orthographic camera.
};

/// Sets the view's two matrices for a perspective camera with Y up, and a picture of the view's size. It cannot look
/// straight up or down; for that, set the matrices yourself.
void look_at(View& view, const std::array<double, 3>& position, const std::array<double, 3>& target,
             double fov_y_degrees);

/// A light's position, and where it has faded to nothing.
struct alignas(16) Sphere {
    float x, y, z, range;
};

/// Where a spot shines, and the cosine of its half-angle; -1 for a point light.
struct alignas(16) Cone {
    float x, y, z, cos_outer;
};

/// Cell x + X * (y + Y * z) lists indices[offset] to indices[offset + count - 1], in ascending order.
struct alignas(8) CellList {
    std::uint32_t offset, count;
};

/// The view depths between which a cell holds geometry, see-through surfaces included. It holds none unless
/// nearest <= farthest, as at first. Infinite depths stand for the ends of its slice.
struct alignas(8) DepthRange {
    float nearest = std::numeric_limits<float>::infinity();
    float farthest = -std::numeric_limits<float>::infinity();
};

/// A view cut into froxels. It is cheap to make and to copy.
class Froxels {
public:
    /// `grid` is as for --grid. An automatic one goes by `light_count`.
    explicit Froxels(const View& view, const std::string& grid = "auto", std::size_t light_count = 0);

    [[nodiscard]] std::array<int, 3> size() const;
    [[nodiscard]] std::size_t cell_count() const;
    /// The cell of a point in the world, or the nearest one.
    [[nodiscard]] std::size_t cell_of(const std::array<float, 3>& point) const;
    /// Widens `depths`, of which there is one for each cell, to hold a point of a surface in the world. One outside
    /// the grid counts for the nearest cell.
    void add_surface(const std::array<float, 3>& point, DepthRange* depths) const;
    /// Does the same for a picture of the view's size, row by row from the top. Each pixel holds the view depth of what
    /// its centre shows. One that lies outside the grid, or is NaN, shows nothing.
    void add_picture(const float* view_depths, DepthRange* depths) const;
    /// The `Grid` of the GLSL header shaders/shared/grid.h, in scalar layout.
    [[nodiscard]] std::vector<std::byte> shader_constants() const;

    struct [[gnu::visibility("hidden")]] State;
    [[nodiscard]] const State& state() const { return *state_; }

private:
    std::shared_ptr<const State> state_;
};

struct HostLists {
    std::vector<CellList> cells;
    std::vector<std::uint32_t> indices;
};

/// Bins on all cores. `cones` is null or has one for each light. The lights are checked. `depths` is null or has one
/// for each cell, whose list then holds only the lights that reach its geometry.
HostLists bin_on_cpu(const Froxels& froxels, const Sphere* spheres, const Cone* cones, std::size_t light_count,
                     const DepthRange* depths = nullptr);
/// Bins for many cameras, whose grids must be of one size. Each camera's cells, and its depths, follow those of the one
/// before it, and all share the indices.
HostLists bin_on_cpu(const std::vector<Froxels>& cameras, const Sphere* spheres, const Cone* cones,
                     std::size_t light_count, const DepthRange* depths = nullptr);

/// All pointers are to device memory. Indices must be aligned to 16 bytes.
struct DeviceJob {
    const Sphere* spheres = nullptr;
    const Cone* cones = nullptr;  ///< It is null when all lights are points.
    std::uint32_t light_count = 0;
    CellList* cells = nullptr;  ///< There is one for each cell.
    std::uint32_t* indices = nullptr;
    std::uint32_t index_capacity = 0;
    /// False saves a launch. Then every value must be finite, ranges from 0 to 1e18, and directions of unit length.
    bool checks_lights = true;
    const DepthRange* depths = nullptr;  ///< They are as for bin_on_cpu.
};

/// Bins on the caller's stream. Its jobs share scratch memory, so they must run one after another.
class CudaBinner {
public:
    explicit CudaBinner(int device = 0);
    CudaBinner(const CudaBinner&) = delete;
    CudaBinner& operator=(const CudaBinner&) = delete;
    ~CudaBinner();

    /// Allocates what the job needs. After it, enqueue() for the same job only launches kernels, and a graph can
    /// capture it.
    void reserve(const Froxels& froxels, const DeviceJob& job);
    void enqueue(const Froxels& froxels, const DeviceJob& job, CUstream_st* stream);
    /// These take many cameras, laid out as for bin_on_cpu. With up to 8,192 lights, 64 cameras take one launch.
    void reserve(const std::vector<Froxels>& cameras, const DeviceJob& job);
    void enqueue(const std::vector<Froxels>& cameras, const DeviceJob& job, CUstream_st* stream);
    /// Sets `depths` to hold what `count` pictures show, which follow each other and are as for Froxels::add_picture.
    /// Both are device pointers. It only launches kernels, once it has been called.
    void find_depths(const Froxels& froxels, const float* view_depths, std::uint32_t count, DepthRange* depths,
                     CUstream_st* stream);
    /// Waits for the stream, and returns 0 if every job since the last wait made complete lists. Otherwise the lists
    /// must not be used: enqueue the job again, or capture it again, with at least the index capacity that this
    /// returns.
    [[nodiscard]] std::uint32_t wait(CUstream_st* stream);

private:
    struct [[gnu::visibility("hidden")]] State;
    std::unique_ptr<State> state_;
};

}  // namespace froxel

#pragma GCC visibility pop
