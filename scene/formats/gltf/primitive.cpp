#include "scene/formats/gltf/primitive.hpp"

#include <draco/compression/decode.h>

#include <algorithm>
#include <cstring>
#include <glm/gtc/color_space.hpp>

#include "scene/formats/scans/cloud.hpp"
#include "shaders/shared/shadows.h"

namespace froxel::gltf {
namespace {

enum Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, strip, fan };

constexpr double line_radius = 0.005;  // This is a share of the primitive's radius.

// A primitive's attributes and indices, from accessors or from Draco, with its morph targets applied.
class Source {
public:
    Source(Document& document, const json& primitive, std::span<const float> morph_weights)
        : document_(&document),
          primitive_(&primitive),
          morph_weights_(morph_weights),
          compression_(&extension(primitive, "KHR_draco_mesh_compression")) {
        if (compression_->empty()) return;
        const std::string_view bytes = document.buffer_view(whole(*compression_, "bufferView"));
        draco::DecoderBuffer buffer;
        buffer.Init(bytes.data(), bytes.size());
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) throw Error("its Draco data is damaged: " + decoded.status().error_msg_string());
        draco_ = std::move(decoded).value();
    }

    [[nodiscard]] bool has(const std::string& name) const { return member(*primitive_, "attributes").contains(name); }

    template <int width>
    void read(const std::string& name, std::vector<glm::vec<width, float>>& to) {
        if (!has(name)) return;
        std::vector<float> values = within(name, [&] { return floats(name.c_str(), width); });
        morph(name.c_str(), width, values);
        for (float& value : values) {
            if (std::isfinite(value) || name == "POSITION") continue;
            document_->omissions().add("reading NaN and infinity as 0 in these attributes", name);
            value = 0;
        }
        to.resize(values.size() / width);
        for (std::size_t i = 0; i < to.size(); ++i) std::memcpy(&to[i].x, &values[i * width], sizeof(to[i]));
    }

    std::vector<std::uint32_t> indices(std::size_t vertices) {
        if (!draco_ && primitive_->contains("indices")) return document_->indices(whole(*primitive_, "indices"));
        std::vector<std::uint32_t> indices(draco_ ? std::size_t{3} * draco_->num_faces() : vertices);
        for (std::uint32_t i = 0; i < indices.size(); ++i)
            indices[i] = draco_ ? draco_->face(draco::FaceIndex(i / 3))[i % 3].value() : i;
        return indices;
    }

    [[nodiscard]] bool is_draco() const { return draco_ != nullptr; }

private:
    void morph(const char* name, std::size_t width, std::vector<float>& values) {
        const json& targets = member(*primitive_, "targets");
        for (std::size_t i = 0; i < std::min(targets.size(), morph_weights_.size()); ++i) {
            const float weight = morph_weights_[i];
            if (weight == 0 || !targets.at(i).contains(name)) continue;
            within(std::format("targets[{}]: {}", i, name), [&] {
                const std::vector<float> changes = document_->floats(whole(targets[i], name), width, 0);
                if (changes.size() != values.size()) throw Error("it differs in count from the attribute");
                for (std::size_t at = 0; at < values.size(); ++at) values[at] += weight * changes[at];
            });
        }
    }

    std::vector<float> floats(const char* name, std::size_t width) {
        const std::size_t accessor = whole((*primitive_)["attributes"][name]);
        if (!member(*compression_, "attributes").contains(name)) return document_->floats(accessor, width);
        const draco::PointAttribute* attribute =
            draco_->GetAttributeByUniqueId(whole((*compression_)["attributes"][name]));
        if (attribute == nullptr) throw Error("its Draco data lacks the attribute");
        // Whether integers are normalised is the accessor's to say, and some encoders leave it out of the Draco data.
        const bool must_normalise = document_->item("accessors", accessor).value("normalized", false) &&
                                    !attribute->normalized() && draco::IsDataTypeIntegral(attribute->data_type());
        const bool is_signed = attribute->data_type() == draco::DT_INT8 || attribute->data_type() == draco::DT_INT16;
        const float scale =
            must_normalise ? 1 / (std::exp2(8.0F * static_cast<float>(draco::DataTypeLength(attribute->data_type())) -
                                            (is_signed ? 1 : 0)) -
                                  1)
                           : 1;
        const std::size_t components = std::min<std::size_t>(attribute->num_components(), width);
        std::vector<float> values(draco_->num_points() * width, 1);
        for (std::uint32_t point = 0; point < draco_->num_points(); ++point) {
            float* value = &values[point * width];
            if (!attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(point)),
                                         static_cast<std::int8_t>(components), value)) {
                throw Error("its Draco data is damaged");
            }
            std::for_each_n(value, components, [scale](float& component) { component *= scale; });
        }
        return values;
    }

    Document* document_;
    const json* primitive_;
    std::span<const float> morph_weights_;
    const json* compression_;
    std::unique_ptr<draco::Mesh> draco_;
};

std::vector<std::uint32_t> as_triangles(std::vector<std::uint32_t> indices, std::size_t mode) {
    if (mode == triangles) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    std::vector<std::uint32_t> list;
    for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
        const std::size_t flip = mode == strip ? i % 2 : 0;
        list.insert(list.end(), {indices[mode == fan ? 0 : i], indices[i + 1 + flip], indices[i + 2 - flip]});
    }
    return list;
}

PointCloud as_cloud(const Mesh& vertices) {
    PointCloud cloud{.coloring = CloudColor::rgb, .material = vertices.material};
    for (const std::uint32_t i : vertices.indices) {
        const glm::vec3 color =
            vertices.colors.empty() ? glm::vec3(1) : convertLinearToSRGB(glm::vec3(vertices.colors[i]));
        cloud.points.push_back({vertices.positions[i], pack_color(color, 1),
                                vertices.normals.empty() ? 0 : gpu::pack_normal(vertices.normals[i])});
    }
    return cloud;
}

void copy_paint(const Mesh& from, std::uint32_t vertex, Mesh& to) {
    if (!from.colors.empty()) to.colors.push_back(from.colors[vertex]);
    for (const int set : {0, 1}) {
        if (!from.uvs[set].empty()) to.uvs[set].push_back(from.uvs[set][vertex]);
    }
}

// Turns each line into a prism of three sides.
Mesh as_tubes(const Mesh& vertices, std::size_t mode) {
    Mesh tubes{.stands_for_lines = true, .material = vertices.material};
    const std::size_t count = vertices.indices.size();
    const auto radius = static_cast<float>(count == 0 ? 0 : line_radius * corner_bounds(vertices).radius());
    for (std::size_t i = 0; i + (mode == line_loop ? 0 : 1) < count; i += mode == lines ? 2 : 1) {
        const std::array ends{vertices.indices[i], vertices.indices[(i + 1) % count]};
        const glm::vec3 along = vertices.positions[ends[1]] - vertices.positions[ends[0]];
        if (!(length(along) > 0)) continue;
        const glm::mat3 across = gpu::rotation_to_z(normalize(along));
        const auto first = static_cast<std::uint32_t>(tubes.positions.size());
        for (std::uint32_t side = 0; side < 3; ++side) {
            const float angle = glm::radians(120.0F) * static_cast<float>(side);
            for (const std::uint32_t end : ends) {
                tubes.normals.push_back(glm::vec3(std::cos(angle), std::sin(angle), 0) * across);
                tubes.positions.push_back(vertices.positions[end] + radius * tubes.normals.back());
                copy_paint(vertices, end, tubes);
            }
            const std::uint32_t here = first + 2 * side;
            const std::uint32_t next = first + 2 * ((side + 1) % 3);
            tubes.indices.insert(tubes.indices.end(), {here, next, next + 1, here, next + 1, here + 1});
        }
    }
    return tubes;
}

void check(const Mesh& mesh) {
    const std::size_t vertices = mesh.positions.size();
    for (const std::size_t count :
         {mesh.normals.size(), mesh.tangents.size(), mesh.uvs[0].size(), mesh.uvs[1].size(), mesh.colors.size()}) {
        if (count != 0 && count != vertices) throw Error("its attributes differ in count");
    }
    if (std::ranges::any_of(mesh.indices, [&](std::uint32_t index) { return index >= vertices; }))
        throw Error("an index is past its vertices");
}

Mesh read_vertices(Source& source, const UvSets& uv_sets) {
    Mesh mesh;
    source.read("POSITION", mesh.positions);
    source.read("NORMAL", mesh.normals);
    if (source.has("NORMAL")) source.read("TANGENT", mesh.tangents);
    for (const std::uint32_t set : {0, 1})
        source.read(std::format("TEXCOORD_{}", uv_sets[set].value_or(set)), mesh.uvs[set]);
    source.read("COLOR_0", mesh.colors);
    for (glm::vec4& color : mesh.colors) color = clamp(color, 0.0F, 1.0F);
    mesh.indices = source.indices(mesh.positions.size());
    check(mesh);
    return mesh;
}

std::vector<Influences> read_influences(Source& source) {
    std::vector<Influences> all;
    for (std::string joints; source.has(joints = std::format("JOINTS_{}", all.size()));) {
        Influences& added = all.emplace_back();
        source.read(joints, added.joints);
        source.read(std::format("WEIGHTS_{}", all.size() - 1), added.weights);
    }
    return all;
}

void name_unread_attributes(const json& primitive, Omissions& omissions) {
    for (const auto& [name, accessor] : primitive["attributes"].items()) {
        const bool is_read = name == "POSITION" || name == "NORMAL" || name == "TANGENT" || name == "COLOR_0" ||
                             name.starts_with("TEXCOORD_") || name.starts_with("JOINTS_") ||
                             name.starts_with("WEIGHTS_");
        if (!is_read) omissions.add("leaving out these attributes", in_quotes(name));
    }
}

}  // namespace

bool is_skinned(const json& primitive) { return member(primitive, "attributes").contains("JOINTS_0"); }

Geometry read_primitive(Document& document, const json& primitive, const PrimitiveUse& use) {
    const auto omit = [&](const std::string& kind) { document.omissions().add(kind, use.label); };
    const std::size_t mode = whole(primitive, "mode", triangles);
    if (mode > fan) throw Error(std::format("there is no mode {}", mode));
    if (!member(primitive, "attributes").contains("POSITION")) {
        omit("leaving out the primitives with no positions in these meshes");
        return {};
    }
    name_unread_attributes(primitive, document.omissions());
    const std::size_t material = whole(primitive, "material", use.uv_sets.size() - 1);
    if (primitive.contains("material")) static_cast<void>(document.item("materials", material));
    const UvSets& uv_sets = use.uv_sets[material];

    Source source(document, primitive, use.morph_weights);
    Mesh mesh = read_vertices(source, uv_sets);
    if (!use.joints.empty() && is_skinned(primitive)) apply_skin(mesh, read_influences(source), use.joints);
    if (!std::ranges::all_of(mesh.positions, is_in_bounds)) throw Error("a position is NaN or too large");
    if ((uv_sets[0] && mesh.uvs[0].empty()) || (uv_sets[1] && mesh.uvs[1].empty()))
        omit("textures show as one colour on these meshes, which lack the UV set that their material uses");
    if ((mode == triangles && mesh.indices.size() % 3 != 0) || (mode == lines && mesh.indices.size() % 2 != 0))
        omit("leaving out the last vertices of these meshes, which make no whole triangle or line");

    mesh.material = static_cast<std::uint32_t>(material);
    if (mode >= triangles || source.is_draco()) {
        mesh.indices = as_triangles(std::move(mesh.indices), source.is_draco() ? std::size_t{triangles} : mode);
        return mesh;
    }
    if (mode != points) return as_tubes(mesh, mode);
    if (uv_sets != UvSets{}) omit("leaving out the texture coordinates of the points in these meshes");
    return as_cloud(mesh);
}

}  // namespace froxel::gltf
