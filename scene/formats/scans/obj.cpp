// Wavefront OBJ. Pieces of the file are parsed side by side, and their indices are put right once all are counted.
#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <utility>

#include "base/parallel.hpp"
#include "base/text/text.hpp"
#include "scene/formats/omissions.hpp"
#include "scene/formats/readers.hpp"
#include "scene/formats/scans/cloud.hpp"
#include "scene/formats/scans/polygons.hpp"

namespace froxel {
namespace {

constexpr std::size_t sampled_lines = 8192;
constexpr std::size_t most_materials = 65536;

// A corner's position, uv and normal are numbered as in the file, where 0 means none. A number that counts back from
// the last one is stored as `from_piece` plus its place within the piece.
using Written = glm::ivec3;
constexpr std::int32_t most_number = (1 << 30) - 1;
constexpr std::int32_t from_piece = -most_number - 1;

struct Piece {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> colors;  // It is empty, or has a colour or -1 for each position.
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    std::vector<Written> corners;
    std::vector<std::uint16_t> face_sizes;
    std::vector<std::pair<std::size_t, std::string_view>> material_changes;  // Each has its first face.
    std::vector<std::string_view> libraries;
    std::size_t other_elements = 0;
    std::set<std::string_view> other_statements;

    [[nodiscard]] glm::i64vec3 counts() const { return {positions.size(), uvs.size(), normals.size()}; }
};

glm::dvec3 triple(Words& words) { return {words.needed_number(), words.needed_number(), words.needed_number()}; }

Written read_corner(std::string_view word, const Piece& piece) {
    Written corner(0);
    const char* at = word.data();
    const char* const end = at + word.size();
    for (int i = 0; i < 3 && at != end; ++i) {
        at = std::from_chars(at, end, corner[i]).ptr;
        if ((at != end && *at != '/') || corner.x == 0 || corner[i] > most_number || corner[i] < -most_number)
            throw Error(in_quotes(word) + " is not a face's corner");
        if (at != end) ++at;
        if (corner[i] < 0) corner[i] = static_cast<std::int32_t>(from_piece + piece.counts()[i] + corner[i]);
    }
    return corner;
}

void read_vertex(Words& words, const glm::dvec3& origin, Piece& piece) {
    piece.positions.push_back(to_floats(triple(words) - origin));
    if (words.rest().empty()) return;
    const std::array color{words.number(), words.number(), words.number()};
    if (!color[0] || !color[1] || !color[2]) return;
    piece.colors.resize(piece.positions.size(), glm::vec3(-1));
    piece.colors.back() = to_floats({*color[0], *color[1], *color[2]});
}

void read_line(std::string_view line, const glm::dvec3& origin, Piece& piece) {
    Words words(line);
    const std::string_view key = words.next();
    if (key == "v") return read_vertex(words, origin, piece);
    if (key == "vn") return piece.normals.push_back(to_floats(triple(words)));
    if (key == "vt") {
        const float u = to_float(words.needed_number());
        piece.uvs.emplace_back(u, 1 - to_float(words.number().value_or(0)));
    } else if (key == "f") {
        const std::size_t first = piece.corners.size();
        for (std::string_view word; !(word = words.next()).empty() && !word.starts_with('#');)
            piece.corners.push_back(read_corner(word, piece));
        if (piece.corners.size() - first > most_polygon_corners)
            throw Error(std::format("the face is past the limit of {} corners", most_polygon_corners));
        piece.face_sizes.push_back(static_cast<std::uint16_t>(piece.corners.size() - first));
    } else if (key == "usemtl") {
        piece.material_changes.emplace_back(piece.face_sizes.size(), words.rest());
    } else if (key == "mtllib") {
        piece.libraries.push_back(words.rest());
    } else if (key == "l" || key == "curv" || key == "surf") {
        ++piece.other_elements;
    } else if (!key.empty() && !key.starts_with('#') && key != "g" && key != "o" && key != "s") {
        piece.other_statements.insert(key);
    }
}

std::vector<std::string> warnings_of(std::span<const Piece> pieces, bool is_cloud) {
    Omissions omissions;
    std::size_t other_elements = 0;
    std::ptrdiff_t short_faces = 0;
    for (const Piece& piece : pieces) {
        other_elements += piece.other_elements;
        short_faces += std::ranges::count_if(piece.face_sizes, [](std::uint16_t size) { return size < 3; });
        for (const std::string_view statement : piece.other_statements) {
            if (statement != "p" || !is_cloud) omissions.add("leaving out these statements", in_quotes(statement));
        }
    }
    std::vector<std::string> warnings;
    if (other_elements > 0) warnings.push_back(std::format("leaving out {} lines, curves or surfaces", other_elements));
    if (short_faces > 0)
        warnings.push_back(std::format("leaving out {} faces with fewer than three corners", short_faces));
    omissions.report(warnings);
    return warnings;
}

glm::dvec3 origin_of(const Lines& lines) {
    std::vector<glm::dvec3> sample;
    for (const std::string_view line : lines.sample(sampled_lines)) {
        Words words(line);
        if (words.next() != "v") continue;
        glm::dvec3& position = sample.emplace_back();
        for (int axis = 0; axis < 3; ++axis) position[axis] = words.number().value_or(0);
    }
    return origin_for(std::move(sample));
}

// A backslash at a line's end joins it to the next. The text is copied only if it has one.
std::string_view with_lines_joined(const InputFile& file, std::string& storage) {
    std::string_view text = file.bytes();
    for (std::size_t at = 0; (at = text.find('\\', at)) != std::string_view::npos; ++at) {
        const std::size_t end = text.find_first_not_of('\r', at + 1);
        if (end == std::string_view::npos || text[end] != '\n') continue;
        const std::string_view line = text.substr(0, at).substr(text.rfind('\n', at) + 1);
        if (line.starts_with('#')) continue;
        if (storage.empty()) text = storage = text;
        std::fill(&storage[at], &storage[end + 1], ' ');
    }
    file.release(file.bytes());
    return text;
}

Soup join_vertices(std::vector<Piece>& pieces, std::vector<std::uint32_t>& packed_colors) {
    Soup soup;
    float largest = -1;
    for (const Piece& piece : pieces) {
        for (const glm::vec3& color : piece.colors) largest = std::max({largest, color.r, color.g, color.b});
    }
    const double white = white_for(largest, true);
    for (Piece& piece : pieces) {
        if (largest >= 0) piece.colors.resize(piece.positions.size(), glm::vec3(-1));
        for (const glm::vec3& color : std::exchange(piece.colors, {}))
            packed_colors.push_back(color.r < 0 ? 0xffffffU : pack_color(color, white));
        append(soup.positions, std::exchange(piece.positions, {}));
        append(soup.uvs, std::exchange(piece.uvs, {}));
        append(soup.normals, std::exchange(piece.normals, {}));
    }
    return soup;
}

// `before` is how many of each the earlier pieces hold. Only a wrong position is an error, since some exporters number
// uvs and normals that they never write.
Corner resolved(const Written& written, const glm::i64vec3& before, const Soup& soup) {
    const auto index = [&](int i, std::size_t count) {
        const std::int64_t place = written[i] < 0 ? before[i] + written[i] - from_piece : written[i] - 1;
        return place >= 0 && std::cmp_less(place, count) ? static_cast<std::uint32_t>(place) : Corner::none;
    };
    const std::uint32_t position = index(0, soup.positions.size());
    if (position == Corner::none)
        throw Error(std::format("a face names a vertex that is not among the {}", soup.positions.size()));
    return {position, index(1, soup.uvs.size()), index(2, soup.normals.size()),
            soup.colors.empty() ? Corner::none : position};
}

// Sorts faces into the soup by their material.
class FaceSorter {
public:
    explicit FaceSorter(Soup& soup) : soup_(&soup) {}

    void add(const Piece& piece, const glm::i64vec3& before) {
        auto change = piece.material_changes.begin();
        const Written* next = piece.corners.data();
        for (std::size_t face = 0; face <= piece.face_sizes.size(); ++face) {
            for (; change != piece.material_changes.end() && change->first == face; ++change) {
                name_ = change->second;
                triangles_ = nullptr;
            }
            if (face == piece.face_sizes.size()) break;
            corners_.clear();
            for (std::size_t i = 0; i < piece.face_sizes[face]; ++i, ++next) {
                const Corner& corner = corners_.emplace_back(resolved(*next, before, *soup_));
                if ((next->y != 0 && corner.uv == Corner::none) || (next->z != 0 && corner.normal == Corner::none))
                    ++dangling_corners_;
            }
            add_face();
        }
    }

    [[nodiscard]] std::span<const std::string_view> names() const { return names_; }
    [[nodiscard]] std::size_t dangling_corners() const { return dangling_corners_; }

private:
    void add_face() {
        if (triangles_ == nullptr) {
            const auto [number, is_new] = numbers_.try_emplace(name_, names_.size());
            if (is_new) names_.push_back(name_);
            if (names_.size() > most_materials)
                throw Error(std::format("its materials are past the limit of {}", most_materials));
            soup_->triangles.resize(names_.size());
            triangles_ = &soup_->triangles[number->second];
        }
        if (corners_.size() == 3) return append(*triangles_, corners_);
        positions_.clear();
        for (const Corner& corner : corners_) positions_.push_back(soup_->positions[corner.position]);
        triangulate(positions_, [this](std::size_t a, std::size_t b, std::size_t c) {
            triangles_->insert(triangles_->end(), {corners_[a], corners_[b], corners_[c]});
        });
    }

    Soup* soup_;
    std::string_view name_;
    std::vector<Corner>* triangles_ = nullptr;  // It is set once a face has that material.
    std::vector<std::string_view> names_;
    std::map<std::string_view, std::size_t> numbers_;
    std::vector<Corner> corners_;
    std::vector<glm::vec3> positions_;
    std::size_t dangling_corners_ = 0;
};

Scene as_cloud(const Soup& soup, std::span<const std::uint32_t> colors, const glm::dvec3& origin,
               const SceneOptions& options) {
    CloudPoints points(soup.positions.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {soup.positions[i], colors.empty() ? 0 : colors[i],
                     soup.normals.size() == points.size() ? gpu::pack_normal(soup.normals[i]) : 0};
    return cloud_scene(std::move(points), origin, choose_color(options, {.rgb = !colors.empty()}));
}

}  // namespace

Scene read_obj(const InputFile& file, const SceneOptions& options) {
    std::string joined;
    const std::string_view text = with_lines_joined(file, joined);
    const Lines lines = Lines::of_file(text);
    const glm::dvec3 origin = origin_of(lines);
    const std::vector<Lines> texts = lines.split();
    std::vector<Piece> pieces(texts.size());
    parallel_for(texts.size(), 1, [&](std::size_t i) {
        // Comments and names are only compared, so their encoding is blamed only where a line fails.
        std::string_view last;
        try {
            texts[i].for_each(text, [&](std::string_view line) { read_line(last = line, origin, pieces[i]); });
        } catch (const Error&) {
            check_utf8(text, last);
            throw;
        }
        file.finish(texts[i].rest());
    });

    std::vector<glm::i64vec3> before{glm::i64vec3(0)};
    std::vector<std::string_view> libraries;
    for (const Piece& piece : pieces) {
        before.push_back(before.back() + piece.counts());
        append(libraries, piece.libraries);
    }
    if (before.back().x == 0) throw Error("it has no vertices");
    std::vector<std::uint32_t> colors;
    Soup soup = join_vertices(pieces, colors);
    const bool is_cloud = std::ranges::all_of(pieces, [](const Piece& piece) { return piece.face_sizes.empty(); });
    const std::vector<std::string> warnings = warnings_of(pieces, is_cloud);
    if (is_cloud) {
        Scene cloud = as_cloud(soup, colors, origin, options);
        append(cloud.warnings, warnings);
        return cloud;
    }

    std::ranges::transform(colors, std::back_inserter(soup.colors), linear_color);
    FaceSorter faces(soup);
    for (std::size_t i = 0; i < pieces.size(); ++i) faces.add(std::exchange(pieces[i], {}), before[i]);
    Scene scene;
    add_mtl_materials(scene, file.path(), libraries, faces.names(), !colors.empty());
    add_soup(scene, std::move(soup), origin);
    append(scene.warnings, warnings);
    if (faces.dangling_corners() > 0) {
        scene.warnings.push_back(std::format(
            "leaving out the texture coordinates or normals of {} corners, which name ones that the file lacks",
            faces.dangling_corners()));
    }
    return scene;
}

}  // namespace froxel
