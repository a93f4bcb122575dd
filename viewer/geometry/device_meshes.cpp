#include "viewer/geometry/device_meshes.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"

namespace froxel {
namespace {

constexpr std::size_t part_size = gpu::meshlet_size;
constexpr std::size_t most_buffer_bytes = std::size_t{1} << 30;  // Every device takes this much.
constexpr std::size_t most_buffer_points = std::size_t{1} << 25;
constexpr std::size_t most_gathered_bytes = std::size_t{4} << 20;

using Bytes = std::span<const std::byte>;

// Gathers many arrays into one buffer with few transfers.
class Packer {
public:
    // Returns the array's offset.
    std::size_t add(Bytes bytes) {
        arrays_.push_back(bytes);
        return std::exchange(size_, size_ + padded(bytes.size()));
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    vk::Buffer upload(vk::Device& device) const {
        vk::Buffer buffer(device, size_, vk::Placement::device);
        std::vector<std::byte> gathered;
        std::size_t done = 0;
        const auto send = [&](Bytes bytes) {
            vk::upload(device, bytes, buffer, std::exchange(done, done + padded(bytes.size())));
        };
        for (const Bytes bytes : arrays_) {
            if (gathered.size() + bytes.size() > most_gathered_bytes) send(std::exchange(gathered, {}));
            if (bytes.size() > most_gathered_bytes) {
                send(bytes);
            } else {
                gathered.insert(gathered.end(), bytes.begin(), bytes.end());
                gathered.resize(padded(gathered.size()));
            }
        }
        send(gathered);
        return buffer;
    }

private:
    static std::size_t padded(std::size_t bytes) { return (bytes + 15) / 16 * 16; }

    std::vector<Bytes> arrays_;
    std::size_t size_ = 0;
};

// The arrays' addresses, in as few buffers as hold them. That of an empty one is null.
std::vector<gpu::Address> upload_all(vk::Device& device, std::span<const Bytes> arrays,
                                     std::vector<vk::Buffer>& buffers) {
    std::vector<gpu::Address> addresses;
    while (addresses.size() < arrays.size()) {
        Packer packer;
        std::vector<std::size_t> offsets;
        for (const Bytes bytes : arrays.subspan(addresses.size())) {
            if (packer.size() > 0 && packer.size() + bytes.size() > most_buffer_bytes) break;
            offsets.push_back(packer.add(bytes));
        }
        const gpu::Address start = buffers.emplace_back(packer.upload(device)).address();
        for (const std::size_t offset : offsets)
            addresses.push_back(arrays[addresses.size()].empty() ? gpu::Address{} : start + offset);
    }
    return addresses;
}

template <class Elements>
Bytes bytes_of(const Elements& elements) {
    return std::as_bytes(std::span(elements));
}

MeshPart part_within(const glm::vec3& low, const glm::vec3& high, std::size_t count) {
    const Bounds bounds{low, high};
    return {.bounds = bounds,
            .dense = {.centre = bounds.centre(),
                      .radius = static_cast<float>(1.001 * bounds.radius()),
                      .count = static_cast<std::uint32_t>(count)}};
}

MeshPart triangle_part(const Mesh& mesh, std::size_t first, std::size_t first_index) {
    const auto indices =
        std::span(mesh.indices).subspan(3 * first, std::min(3 * part_size, mesh.indices.size() - 3 * first));
    glm::vec3 low(INFINITY);
    glm::vec3 high(-INFINITY);
    for (const std::uint32_t index : indices) {
        low = min(low, mesh.positions[index]);
        high = max(high, mesh.positions[index]);
    }
    MeshPart part = part_within(low, high, indices.size() / 3);
    part.first_index = static_cast<std::uint32_t>(first_index + 3 * first);
    return part;
}

MeshPart point_part(const Mesh& mesh, std::size_t first, gpu::Address address) {
    const auto points = std::span(mesh.points).subspan(first, std::min(part_size, mesh.points.size() - first));
    std::uint32_t widest = 0;
    std::uint64_t sum = 0;
    for (const CloudPoint& point : points) {
        widest = std::max(widest, point.disc);
        sum += point.disc;
    }
    const Bounds centres = bounds_of(points);
    const double reach = gpu::disc_radius(widest);
    MeshPart part = part_within(centres.low - reach, centres.high + reach, points.size());
    part.dense.points = address;
    part.dense.disc_radius = gpu::disc_radius(static_cast<std::uint32_t>(sum / points.size()));
    return part;
}

}  // namespace

DeviceMeshes::DeviceMeshes(vk::Device& device, std::span<const Mesh> meshes) {
    std::vector<Bytes> arrays;
    for (const Mesh& mesh : meshes) {
        arrays.insert(arrays.end(), {bytes_of(mesh.positions), bytes_of(mesh.normals), bytes_of(mesh.tangents),
                                     bytes_of(mesh.uvs[0]), bytes_of(mesh.uvs[1]), bytes_of(mesh.colors)});
        for (std::size_t first = 0; first < mesh.points.size(); first += most_buffer_points)
            arrays.push_back(bytes_of(
                std::span(mesh.points).subspan(first, std::min(most_buffer_points, mesh.points.size() - first))));
    }
    const std::vector<gpu::Address> addresses = upload_all(device, arrays, buffers_);

    Packer indices;
    const gpu::Address* next = addresses.data();
    for (const Mesh& mesh : meshes) {
        DeviceMesh& stored =
            meshes_.emplace_back(gpu::Vertices{next[0], next[1], next[2], {next[3], next[4]}, next[5]});
        const gpu::Address* runs = next + 6;
        next = runs + (mesh.points.size() + most_buffer_points - 1) / most_buffer_points;
        const std::size_t first_index = indices.add(bytes_of(mesh.indices)) / sizeof(std::uint32_t);
        stored.parts.resize((mesh.points.size() + mesh.indices.size() / 3 + part_size - 1) / part_size);
        parallel_for(stored.parts.size(), 16, [&](std::size_t part) {
            const std::size_t first = part * part_size;
            stored.parts[part] =
                mesh.points.empty()
                    ? triangle_part(mesh, first, first_index)
                    : point_part(mesh, first,
                                 runs[first / most_buffer_points] + first % most_buffer_points * sizeof(CloudPoint));
        });
        for (const MeshPart& part : stored.parts) stored.bounds.add(part.bounds);
    }
    indices_ = indices.upload(device);
}

}  // namespace froxel
