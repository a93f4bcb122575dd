// Interference in a thin film: Airy's sum for each polarisation, at one wavelength for each primary. A primary's band
// of wavelengths damps the higher orders, as in Belcour and Barla, "A Practical Extension to Microfacet Theory for the
// Modeling of Varying Iridescence" (2017), so that a thick film turns grey.
#include "shaders/openpbr/microfacet.glsl"

const vec3 wavelengths_um = vec3(0.62, 0.54, 0.45);
const float band_um = 0.012;  // This is the standard deviation of a primary's wavelengths.

struct Film {
    float weight;
    float thickness_um;
    float ior;
    float outer_ior;
};

// A complex number for each primary.
struct Complex {
    vec3 real;
    vec3 imaginary;
};

vec3 norm(Complex z) { return square(z.real) + square(z.imaginary); }
Complex times(Complex z, float scale) { return Complex(z.real * scale, z.imaginary * scale); }
Complex times(Complex a, Complex b) {
    return Complex(a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real);
}

// Returns (a - b) / (a + b), the form of both of Fresnel's amplitudes.
Complex amplitude(Complex a, Complex b) {
    vec3 scale = 1.0 / max(norm(Complex(a.real + b.real, a.imaginary + b.imaginary)), 1e-12);
    return Complex((norm(a) - norm(b)) * scale, 2.0 * (a.imaginary * b.real - a.real * b.imaginary) * scale);
}

// Returns the index of a metal with these colours: Gulbrandsen, "Artist Friendly Metallic Fresnel" (2014).
Complex metal_ior(vec3 head_on, vec3 edge_tint) {
    vec3 r = clamp(head_on, 0.0, 0.99);
    vec3 n = mix((1.0 + sqrt(r)) / (1.0 - sqrt(r)), (1.0 - r) / (1.0 + r), saturate(edge_tint));
    return Complex(n, sqrt(max((r * square(n + 1.0) - square(n - 1.0)) / (1.0 - r), 0.0)));
}

// `top` and `bottom` are the film's two amplitudes, and `delay` the phase and damping of one round trip in it.
vec3 airy_reflectance(float top, Complex bottom, Complex delay) {
    Complex echo = times(times(bottom, delay), top);
    vec3 incoherent = (1.0 - top * top) * (1.0 - norm(bottom)) / max(1.0 - top * top * norm(bottom), 1e-6);
    return 1.0 - incoherent * (1.0 - norm(echo)) / max(norm(Complex(1.0 + echo.real, echo.imaginary)), 1e-6);
}

// `cosine` is that of incidence from the air. Each `*_path` is an index times the cosine in its medium.
vec3 film_fresnel(Film film, Complex base_ior, float cosine) {
    float sine_squared = 1.0 - cosine * cosine;
    float outer_path = sqrt(max(square(film.outer_ior) - sine_squared, 1e-8));
    float film_path = sqrt(max(square(film.ior) - sine_squared, 1e-8));
    Complex base_squared = times(base_ior, base_ior);
    vec3 real = base_squared.real - sine_squared;
    vec3 size = sqrt(norm(Complex(real, base_squared.imaginary)));
    Complex base_path = Complex(sqrt(max(0.5 * (size + real), 0.0)), sqrt(max(0.5 * (size - real), 0.0)));

    vec3 phase = 4.0 * pi * film.thickness_um * film_path / wavelengths_um;
    vec3 coherence = exp(-0.5 * square(phase * band_um / wavelengths_um));
    Complex delay = Complex(coherence * cos(phase), coherence * sin(phase));
    vec2 top_p = vec2(square(film.ior) * outer_path, square(film.outer_ior) * film_path);
    vec3 s = airy_reflectance((outer_path - film_path) / (outer_path + film_path),
                              amplitude(Complex(vec3(film_path), vec3(0.0)), base_path), delay);
    vec3 p = airy_reflectance((top_p.x - top_p.y) / (top_p.x + top_p.y),
                              amplitude(times(base_squared, film_path), times(base_path, square(film.ior))), delay);
    return saturate(0.5 * (s + p));
}
