#include "viewer/geometry/device_geometry.hpp"

namespace froxel {
namespace {

constexpr std::size_t most_buffer_bytes = std::size_t{1} << 30;  // Every device takes this much.
constexpr std::size_t most_gathered_bytes = std::size_t{4} << 20;

// Gathers many arrays into one buffer with few transfers.
class Packer {
public:
    // Returns the array's offset.
    std::size_t add(Bytes bytes) {
        arrays_.push_back(bytes);
        return std::exchange(size_, size_ + padded(bytes.size()));
    }

    [[nodiscard]] std::size_t size() const { return size_; }

    vk::Buffer upload(vk::Device& device, const char* name) const {
        vk::Buffer buffer(device, size_, vk::Placement::device, name);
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

// Uploads the arrays into as few buffers as hold them, and returns their addresses. That of an empty one is null.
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
        const gpu::Address start = buffers.emplace_back(packer.upload(device, "geometry")).address();
        for (const std::size_t offset : offsets)
            addresses.push_back(arrays[addresses.size()].empty() ? gpu::Address{} : start + offset);
    }
    return addresses;
}

DeviceGeometry split_into_meshlets(const Geometry& geometry, Addresses arrays) {
    const std::size_t primitives = primitive_count(geometry);
    DeviceGeometry split{std::vector<DeviceMeshlet>((primitives + gpu::meshlet_size - 1) / gpu::meshlet_size)};
    parallel_for(split.meshlets.size(), 16, [&](std::size_t i) {
        const std::size_t first = i * gpu::meshlet_size;
        const std::size_t count = std::min<std::size_t>(gpu::meshlet_size, primitives - first);
        auto& [bounds, software] = split.meshlets[i] =
            std::visit([&](const auto& kind) { return meshlet_of(kind, arrays, first, count); }, geometry);
        software.centre = bounds.centre();
        software.radius = static_cast<float>(1.001 * bounds.radius());
        software.kind = static_cast<std::uint32_t>(geometry.index());
        software.count = static_cast<std::uint32_t>(count);
    });
    for (const DeviceMeshlet& meshlet : split.meshlets) split.bounds.add(meshlet.bounds);
    return split;
}

}  // namespace

DeviceGeometries::DeviceGeometries(vk::Device& device, std::span<const Geometry> geometries) {
    std::vector<Bytes> arrays;
    std::vector<std::size_t> first_arrays;
    for (const Geometry& geometry : geometries) {
        first_arrays.push_back(arrays.size());
        append(arrays, std::visit([](const auto& kind) { return arrays_of(kind); }, geometry));
    }
    const std::vector<gpu::Address> addresses = upload_all(device, arrays, buffers_);

    Packer indices;
    for (std::size_t i = 0; i < geometries.size(); ++i) {
        const Addresses own = Addresses(addresses).subspan(first_arrays[i]);
        DeviceGeometry& stored = geometries_.emplace_back(split_into_meshlets(geometries[i], own));
        if (const auto* mesh = std::get_if<Mesh>(&geometries[i])) {
            stored.vertices = {own[0], own[1], own[2], {own[3], own[4]}, own[5]};
            stored.first_index = indices.add(std::as_bytes(std::span(mesh->indices))) / sizeof(std::uint32_t);
        }
    }
    indices_ = indices.upload(device, "indices");
}

}  // namespace froxel
