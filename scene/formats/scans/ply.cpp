// PLY meshes, point clouds and Gaussian splats.
#include <algorithm>
#include <bit>
#include <format>
#include <glm/gtc/quaternion.hpp>
#include <set>
#include <utility>

#include "base/parallel.hpp"
#include "scene/formats/omissions.hpp"
#include "scene/formats/readers.hpp"
#include "scene/formats/scans/cloud.hpp"
#include "scene/formats/scans/ply_file.hpp"
#include "scene/formats/scans/polygons.hpp"

namespace froxel {
namespace {

using ply::Element;
using ply::Record;

constexpr std::size_t sample_size = 4096;

using Triple = std::optional<std::array<std::size_t, 3>>;
using Names = std::initializer_list<std::string_view>;

Triple find_triple(const Element& element, Names first, Names second, Names third) {
    const std::array places{element.find(first), element.find(second), element.find(third)};
    if (!places[0] || !places[1] || !places[2]) return std::nullopt;
    return {{*places[0], *places[1], *places[2]}};
}

glm::dvec3 values_of(const Record& record, const Triple& triple) {
    return {record.scalars[triple.value()[0]], record.scalars[triple.value()[1]], record.scalars[triple.value()[2]]};
}

// Calls `visit` with records from all over the element.
void sample(const ply::File& file, const Element& element, const std::function<void(const Record&)>& visit) {
    const std::size_t last = element.stretches.size() - 1;
    for (const std::size_t stretch : std::set{std::size_t{0}, last / 4, last / 2, 3 * last / 4, last}) {
        const std::size_t step = 1 + element.stretches[stretch].count / sample_size;
        file.read(element, element.stretches[stretch], [&](std::size_t number, const Record& record) {
            if (number % step == 0) visit(record);
        });
    }
}

// Names an element's properties other than those that are read. An alpha that is the same throughout tells nothing.
void name_unread(const ply::File& file, const Element& element, std::initializer_list<Triple> triples,
                 std::initializer_list<std::optional<std::size_t>> singles, Scene& scene) {
    std::set<std::optional<std::size_t>> read(singles);
    for (const Triple& triple : triples) {
        if (triple) read.insert(triple->begin(), triple->end());
    }
    if (const auto alpha = element.find({"alpha"})) {
        std::set<std::uint64_t> values;
        sample(file, element,
               [&](const Record& record) { values.insert(std::bit_cast<std::uint64_t>(record.scalars[*alpha])); });
        if (values.size() == 1) read.insert(alpha);
    }
    Omissions omissions;
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
        if (!read.contains(i))
            omissions.add("leaving out these properties of " + in_quotes(element.name),
                          in_quotes(element.properties[i].name));
    }
    omissions.report(scene.warnings);
}

struct Colors {
    Triple rgb;
    double white = 255;

    Colors(const ply::File& file, const Element& element)
        : rgb(find_triple(element, {"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"},
                          {"blue", "b", "diffuse_blue"})) {
        if (!rgb || element.properties[rgb->front()].type <= ply::Type::uint8) return;
        double largest = 0;
        sample(file, element, [&](const Record& record) {
            const glm::dvec3 color = values_of(record, rgb);
            largest = std::max({largest, color.r, color.g, color.b});
        });
        const ply::Type type = element.properties[rgb->front()].type;
        white = largest == 0 && type == ply::Type::uint16 ? 65535 : white_for(largest, type >= ply::Type::float32);
    }

    [[nodiscard]] std::uint32_t of(const Record& record) const { return pack_color(values_of(record, rgb), white); }
};

struct Vertices {
    const Element* element;
    Triple position;
    Triple normal;
    std::optional<std::size_t> u, v;
    Colors colors;
    glm::dvec3 origin{0};

    Vertices(const ply::File& file, const Element& vertices)
        : element(&vertices),
          position(find_triple(vertices, {"x"}, {"y"}, {"z"})),
          normal(find_triple(vertices, {"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"})),
          u(vertices.find({"s", "u", "texture_u", "texture_s"})),
          v(vertices.find({"t", "v", "texture_v", "texture_t"})),
          colors(file, vertices) {
        if (!position) throw Error("its vertices have no x, y and z");
        std::vector<glm::dvec3> positions;
        sample(file, vertices, [&](const Record& record) { positions.push_back(values_of(record, position)); });
        origin = origin_for(std::move(positions));
    }

    [[nodiscard]] glm::vec3 position_of(const Record& record) const {
        return to_floats(values_of(record, position) - origin);
    }
};

void read_all(const ply::File& file, const Element& element,
              const std::function<void(std::size_t, const Record&)>& visit) {
    parallel_for(element.stretches.size(), 1, [&](std::size_t i) { file.read(element, element.stretches[i], visit); });
}

// The properties are those of Kerbl et al., "3D Gaussian Splatting for Real-Time Radiance Field Rendering" (2023).
struct Splats {
    Triple color, log_scale, turn;
    std::optional<std::size_t> turn_w;

    explicit Splats(const Element& element)
        : color(find_triple(element, {"f_dc_0"}, {"f_dc_1"}, {"f_dc_2"})),
          log_scale(find_triple(element, {"scale_0"}, {"scale_1"}, {"scale_2"})),
          turn(find_triple(element, {"rot_1"}, {"rot_2"}, {"rot_3"})),
          turn_w(element.find({"rot_0"})) {}

    [[nodiscard]] bool exist() const { return color && log_scale && turn && turn_w; }
    [[nodiscard]] std::uint32_t color_of(const Record& record) const {
        constexpr double first_harmonic = 0.28209479177;
        return pack_color(0.5 + first_harmonic * values_of(record, color), 1);
    }
    // Returns a splat's thinnest axis. Its size is left to the density, since many are faint and huge.
    [[nodiscard]] glm::dvec3 normal_of(const Record& record) const {
        const glm::dvec3 sizes = values_of(record, log_scale);
        const int thinner = sizes.x < sizes.y ? 0 : 1;
        return mat3_cast(normalize(glm::dquat(record.scalars[turn_w.value()],
                                              values_of(record, turn))))[sizes.z < sizes[thinner] ? 2 : thinner];
    }
};

Scene read_cloud(const ply::File& file, const Vertices& vertices, const SceneOptions& options) {
    const Element& element = *vertices.element;
    const Splats splats(element);
    const auto intensity = element.find({"intensity", "scalar_intensity", "reflectance"});
    const auto classes = element.find({"classification", "scalar_classification", "class", "label"});
    const CloudColor coloring =
        choose_color(options, {vertices.colors.rgb || splats.exist(), intensity.has_value(), classes.has_value()});
    const auto color_of = [&](const Record& record) -> std::uint32_t {
        if (coloring == CloudColor::rgb) return splats.exist() ? splats.color_of(record) : vertices.colors.of(record);
        return pack_measure(coloring, intensity ? record.scalars[*intensity] : 0,
                            classes ? record.scalars[*classes] : 0);
    };
    CloudPoints points(element.count);
    read_all(file, element, [&](std::size_t i, const Record& record) {
        points[i] = {vertices.position_of(record), color_of(record), 0};
        if (splats.exist() || vertices.normal)
            points[i].disc = gpu::pack_normal(
                to_floats(splats.exist() ? splats.normal_of(record) : values_of(record, vertices.normal)));
    });
    Scene scene = cloud_scene(std::move(points), vertices.origin, coloring);
    if (splats.exist()) {
        scene.warnings.emplace_back("its Gaussian splats are shown as coloured, oriented points");
    } else {
        name_unread(file, element, {vertices.position, vertices.normal, vertices.colors.rgb}, {intensity, classes},
                    scene);
    }
    file.name_other_elements("", scene.warnings);
    return scene;
}

Mesh read_vertices(const ply::File& file, const Vertices& vertices, bool with_colors) {
    const Element& element = *vertices.element;
    const auto u = vertices.u;
    const auto v = vertices.v;
    Mesh mesh;
    mesh.positions.resize(element.count);
    mesh.normals.resize(vertices.normal ? element.count : 0);
    mesh.colors.resize(vertices.colors.rgb && with_colors ? element.count : 0);
    mesh.uvs[0].resize(u && v ? element.count : 0);
    read_all(file, element, [&](std::size_t i, const Record& record) {
        mesh.positions[i] = vertices.position_of(record);
        if (vertices.normal) mesh.normals[i] = to_floats(values_of(record, vertices.normal));
        if (!mesh.colors.empty()) mesh.colors[i] = linear_color(vertices.colors.of(record));
        if (u && v) mesh.uvs[0][i] = {to_float(record.scalars[*u]), 1 - to_float(record.scalars[*v])};
    });
    return mesh;
}

// The triangles of a stretch of faces. All but `indices` are empty unless the faces have such values.
struct Triangles {
    std::vector<std::uint32_t> indices;
    std::vector<glm::vec2> uvs;           // Each corner has one.
    std::vector<std::uint32_t> colors;    // Each triangle has one.
    std::vector<std::uint32_t> textures;  // Each triangle has one.
};

struct Faces {
    const Element* element;
    std::size_t indices = 0;
    std::optional<std::size_t> uvs, texture;
    Colors colors;

    Faces(const ply::File& file, const Element& faces)
        : element(&faces),
          uvs(faces.find({"texcoord"}, true)),
          texture(faces.find({"texnumber"})),
          colors(file, faces) {
        const auto found = faces.find({"vertex_indices", "vertex_index"}, true);
        if (!found) throw Error("its faces have no vertex_indices");
        indices = *found;
    }

    static glm::vec2 uv_of(const std::vector<double>& list, std::size_t corner) {
        if (2 * corner + 1 >= list.size()) return glm::vec2(0);
        return {to_float(list[2 * corner]), 1 - to_float(list[2 * corner + 1])};
    }

    void add(const Record& record, std::span<const glm::vec3> positions, Triangles& to) const {
        const std::vector<double>& corners = record.lists[indices];
        const auto vertex = [&](std::size_t corner) {
            if (!(corners[corner] >= 0 && corners[corner] < double(positions.size())))
                throw Error(
                    std::format("a face names vertex {:g}, but there are {}", corners[corner], positions.size()));
            return static_cast<std::uint32_t>(corners[corner]);
        };
        const auto emit = [&](std::size_t a, std::size_t b, std::size_t c) {
            for (const std::size_t corner : {a, b, c}) {
                to.indices.push_back(vertex(corner));
                if (uvs) to.uvs.push_back(uv_of(record.lists[*uvs], corner));
            }
            if (colors.rgb) to.colors.push_back(colors.of(record));
            if (texture) to.textures.push_back(pack_class(record.scalars[*texture]));
        };
        if (element->name == "tristrips") {  // An index of -1 starts another strip.
            for (std::size_t i = 0, length = 0; i < corners.size(); ++i) {
                length = corners[i] < 0 ? 0 : length + 1;
                if (length >= 3) emit(i - 1 - length % 2, i - 2 + length % 2, i);
            }
            return;
        }
        if (corners.size() == 3) return emit(0, 1, 2);
        if (corners.size() > most_polygon_corners)
            throw Error(std::format("a face is past the limit of {} corners", most_polygon_corners));
        std::vector<glm::vec3> outline(corners.size());
        for (std::size_t i = 0; i < corners.size(); ++i) outline[i] = positions[vertex(i)];
        triangulate(outline, emit);
    }
};

// Makes a soup of faces that bring uvs, colours or textures of their own.
Soup soup_of(Mesh mesh, std::span<Triangles> pieces, std::size_t materials, bool takes_face_colors) {
    Soup soup{std::move(mesh.positions), std::move(mesh.uvs[0]), std::move(mesh.normals), std::move(mesh.colors)};
    soup.triangles.resize(materials);
    const auto of_vertex = [](std::uint32_t vertex, bool has_any) { return has_any ? vertex : Corner::none; };
    const bool has_uvs = !soup.uvs.empty();
    const bool has_colors = !soup.colors.empty();
    std::vector<std::uint32_t> last_uv(soup.positions.size(), Corner::none);  // Corners that agree share a vertex.
    for (Triangles& each : pieces) {
        const Triangles piece = std::move(each);
        for (std::size_t i = 0; i < piece.indices.size(); ++i) {
            const std::uint32_t vertex = piece.indices[i];
            Corner corner{vertex, of_vertex(vertex, has_uvs), of_vertex(vertex, !soup.normals.empty()),
                          of_vertex(vertex, has_colors)};
            if (!piece.uvs.empty()) {
                if (last_uv[vertex] == Corner::none || soup.uvs[last_uv[vertex]] != piece.uvs[i]) {
                    last_uv[vertex] = static_cast<std::uint32_t>(soup.uvs.size());
                    soup.uvs.push_back(piece.uvs[i]);
                }
                corner.uv = last_uv[vertex];
            }
            if (takes_face_colors) {
                if (i % 3 == 0) soup.colors.push_back(linear_color(piece.colors[i / 3]));
                corner.color = static_cast<std::uint32_t>(soup.colors.size() - 1);
            }
            soup.triangles[piece.textures.empty() ? 0 : std::min<std::size_t>(piece.textures[i / 3], materials - 1)]
                .push_back(corner);
        }
    }
    return soup;
}

// Adds a material for each texture, and returns whether any could be read.
bool add_materials(Scene& scene, const ply::File& file, const Path& folder, bool has_uvs) {
    TextureFiles textures(folder);
    for (const std::string& name : has_uvs ? file.texture_names() : std::vector<std::string>()) {
        scene.materials.push_back(scan_material(false));
        scene.materials.back().textures.base_color.texture = textures.add(scene, name, {.is_srgb = true});
    }
    textures.decode(scene);
    return std::ranges::any_of(scene.materials,
                               [](const Material& each) { return each.textures.base_color.texture >= 0; });
}

}  // namespace

Scene read_ply(const InputFile& input, const SceneOptions& options) {
    const ply::File file(input);
    if (file.element("vertex") == nullptr) throw Error("it has no vertices");
    const Vertices vertices(file, *file.element("vertex"));
    const Element* polygons = file.element("face") != nullptr ? file.element("face") : file.element("tristrips");
    if (polygons == nullptr) return read_cloud(file, vertices, options);

    const Faces faces(file, *polygons);
    Scene scene;
    const bool is_textured = add_materials(scene, file, input.path().parent_path(), faces.uvs || vertices.u);
    Mesh mesh = read_vertices(file, vertices, !is_textured);
    const bool takes_face_colors = faces.colors.rgb && !is_textured && mesh.colors.empty();
    if (!is_textured) scene.materials = {scan_material(takes_face_colors || !mesh.colors.empty())};
    name_unread(file, *vertices.element,
                {vertices.position, vertices.normal, is_textured ? Triple() : vertices.colors.rgb},
                {vertices.u, vertices.v}, scene);
    name_unread(file, *polygons, {takes_face_colors ? faces.colors.rgb : Triple()},
                {faces.indices, faces.uvs, faces.texture}, scene);
    file.name_other_elements(polygons->name, scene.warnings);

    std::vector<Triangles> pieces(polygons->stretches.size());
    parallel_for(pieces.size(), 1, [&](std::size_t i) {
        pieces[i].indices.reserve(3 * polygons->stretches[i].count);
        file.read(*polygons, polygons->stretches[i],
                  [&](std::size_t /*number*/, const Record& record) { faces.add(record, mesh.positions, pieces[i]); });
    });
    if (takes_face_colors || (is_textured && (faces.uvs || faces.texture))) {
        add_soup(scene, soup_of(std::move(mesh), pieces, scene.materials.size(), takes_face_colors), vertices.origin);
        return scene;
    }
    std::size_t count = 0;
    for (const Triangles& piece : pieces) count += piece.indices.size();
    mesh.indices.reserve(count);
    for (Triangles& piece : pieces) append(mesh.indices, std::exchange(piece, {}).indices);
    add_scanned_mesh(scene, std::move(mesh), vertices.origin);
    return scene;
}

}  // namespace froxel
