#include "tests/support/pictures.hpp"

#include "scene/shapes.hpp"

namespace froxel::test {

double Nits::mean() const {
    double sum = 0;
    for (const glm::vec4& pixel : pixels) sum += pixel.r + pixel.g + pixel.b;
    return sum / (3.0 * double(pixels.size()));
}

Nits render(Renderer& renderer, const FrameRequest& request) {
    renderer.submit({&request, 1});
    return Nits(renderer.take());
}

Renderer renderer_of(const Scene& scene, const PictureFormat& format) {
    return {*device(), scene, make_feed(*device(), Route::cpu, &froxel_method()), format};
}

Nits render(const Scene& scene, const FrameRequest& request, glm::ivec2 size) {
    Renderer renderer = renderer_of(scene, {.size = size});
    return render(renderer, request);
}

testing::AssertionResult are_alike(const Nits& got, const Nits& wanted) {
    const double mean = wanted.mean();
    if (got.size != wanted.size || !(mean > 0))
        return testing::AssertionFailure() << "the sizes differ, or the picture is black";
    for (std::size_t i = 0; i < wanted.pixels.size(); ++i) {
        for (int channel = 0; channel < 3; ++channel) {
            const double value = wanted.pixels[i][channel];
            if (std::abs(got.pixels[i][channel] - value) <= (value + mean) / 255) continue;
            return testing::AssertionFailure() << "pixel " << i % got.size.x << ", " << i / got.size.x << " is "
                                               << got.pixels[i][channel] << ", not " << value;
        }
    }
    return testing::AssertionSuccess();
}

std::shared_ptr<const Lights> shared(Lights lights) { return std::make_shared<const Lights>(std::move(lights)); }

Material matte(float albedo) {
    Material material = default_material();
    material.inputs.base_color = glm::vec3(albedo);
    material.inputs.specular_weight = 0;
    return material;
}

Scene floor_scene(const Material& material, double half_size) {
    Scene scene;
    place(scene, add_mesh(scene, make_square(), material), glm::dvec3(0), glm::dvec3(half_size));
    return scene;
}

Camera from_above(double height) { return look_at({{0, 50, 0}, {0, 0, 0}, {0, 0, -1}}, Lens::parallel(height), 0, {}); }

FrameRequest unlit_request(const Camera& camera, const Look& look) {
    return {.camera = camera, .lights = shared({}), .look = look};
}

Lighting uniform_lighting() {
    return {.environment = std::make_shared<const Environment>(
                make_environment({.size = {1, 1}, .floats = {glm::vec4(1)}}, false))};
}

}  // namespace froxel::test
