#include "tests/render/images.hpp"

#include <cmath>
#include <random>

#include "tests/support/gpu.hpp"

namespace glbeam::render {

Device test_device() { return {&test::gpu().programs, test::gpu().limits()}; }

Device cramped_device() {
  Device device = test_device();
  device.limits.storage_block_bytes = 4096;
  device.limits.texture_3d_side = 8;
  device.limits.submission_terms = 2000;
  return device;
}

Grid grid_of(glm::ivec3 counts) {
  const auto axis = [](int count) { return Axis{0, (count - 1) * 1e-4, count}; };
  return Grid::from_axes(axis(counts.x), axis(counts.y), axis(counts.z));
}

gl::Buffer echo_buffer(const std::vector<float>& amplitudes) {
  test::gpu();
  std::vector<float> values(2 * amplitudes.size());
  for (std::size_t voxel = 0; voxel < amplitudes.size(); ++voxel) {
    values[2 * voxel + voxel % 2] = voxel % 3 == 0 ? -amplitudes[voxel] : amplitudes[voxel];
  }
  return {"test echoes", values};
}

Envelope envelope_of(const Device& device, const Grid& grid, const std::vector<float>& amplitudes) {
  Envelope envelope(device);
  envelope.set({grid}, echo_buffer(amplitudes).view());
  return envelope;
}

std::vector<float> sampled(const Grid& grid, const Field& field) {
  std::vector<float> values(grid.voxels());
  for (std::size_t voxel = 0; voxel < values.size(); ++voxel) {
    const double value = field(grid.position(voxel));
    // Devices differ in what they do with denormal numbers.
    values[voxel] = std::abs(value) < 1e-30 ? 0 : static_cast<float>(value);
  }
  return values;
}

std::vector<float> random_amplitudes(std::size_t count, unsigned levels) {
  std::mt19937 random(count);
  std::vector<float> amplitudes(count);
  for (float& amplitude : amplitudes) {
    amplitude = static_cast<float>(std::pow(1e5, static_cast<double>(random() % levels) / levels));
  }
  return amplitudes;
}

Field gaussian(const Vec3& centre, const Vec3& widths, double amplitude) {
  return [=](const Vec3& point) {
    const Vec3 offset = (point - centre) / widths;
    return amplitude * std::exp2(-4 * glm::dot(offset, offset));
  };
}

Renderer renderer_of(const Grid& grid, const Field& amplitude, const Device& device) {
  Renderer renderer(*device.programs, device.limits);
  renderer.set_image({grid}, echo_buffer(sampled(grid, amplitude)).view());
  return renderer;
}

}  // namespace glbeam::render
