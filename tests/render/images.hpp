#pragma once

#include <functional>

#include "core/render/envelope.hpp"
#include "core/render/picture.hpp"

namespace glbeam::render {

using Field = std::function<double(const Vec3&)>;

Device test_device();
/// Its limits are so low that small images are split and folded, and small pictures drawn in bands.
Device cramped_device();

Grid grid_of(glm::ivec3 counts);
/// Echoes of these amplitudes, with phases that keep them exact.
gl::Buffer echo_buffer(const std::vector<float>& amplitudes);
Envelope envelope_of(const Device& device, const Grid& grid, const std::vector<float>& amplitudes);

std::vector<float> sampled(const Grid& grid, const Field& field);
/// Drawn from so many levels over 100 dB, so that many are equal.
std::vector<float> random_amplitudes(std::size_t count, unsigned levels);
/// With these full widths at half its amplitude.
Field gaussian(const Vec3& centre, const Vec3& widths, double amplitude);
Renderer renderer_of(const Grid& grid, const Field& amplitude, const Device& device = test_device());

}  // namespace glbeam::render
