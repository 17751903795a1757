#include "core/render/envelope.hpp"

#include <algorithm>

#include "core/render/grid_frame.hpp"

namespace glbeam::render {
namespace {

/// Within the 65,535 workgroups that every device can dispatch.
constexpr std::size_t most_voxels_per_pass = std::size_t{1} << 23;

glm::ivec3 folded_size(std::size_t voxels) {
  const int rows = groups_for(voxels, envelope_fold);
  return {envelope_fold, std::min(rows, envelope_fold), groups_for(rows, envelope_fold)};
}

EnvelopeSource envelope_source(Quantity quantity) {
  if (quantity == Quantity::echo) return EnvelopeSource::echo;
  if (quantity == Quantity::amplitude) return EnvelopeSource::amplitude;
  if (quantity == Quantity::density || quantity == Quantity::speed) return EnvelopeSource::amplitude;
  if (quantity == Quantity::coherence) return EnvelopeSource::coherence;
  return quantity == Quantity::power ? EnvelopeSource::power : EnvelopeSource::velocity;
}

}  // namespace

void Envelope::set(const ImageShape& shape, gl::BufferView values) {
  const Grid grid = squeezed(shape.grid);
  const std::size_t voxels = grid.voxels();
  const bool fits =
      *std::max_element(grid.counts.begin(), grid.counts.end()) <= device_.limits.texture_3d_side;
  const glm::ivec3 texels =
      fits ? glm::ivec3(grid.counts[0], grid.counts[1], grid.counts[2]) : folded_size(voxels);
  if (texture_.size() != texels) texture_ = gl::Texture::volume("envelope", texels);
  grid_ = grid;
  layout_ = grid.dimensions() == 3 ? EnvelopeLayout::volume : EnvelopeLayout::flat;
  if (!fits) layout_ = EnvelopeLayout::folded;

  const std::size_t voxel_bytes = shape.bytes() / voxels;
  const std::size_t block_bytes =
      device_.limits.storage_block_bytes / gl::binding_alignment * gl::binding_alignment;
  const std::size_t per_pass = std::min(most_voxels_per_pass, block_bytes / voxel_bytes);
  gl::barrier();
  texture_.bind_image(EnvelopeShader::amplitudes_binding);
  for (std::size_t first = 0; first < voxels; first += per_pass) {
    const std::size_t count = std::min(per_pass, voxels - first);
    values.part(first * voxel_bytes, count * voxel_bytes).bind(EnvelopeShader::values_binding);
    device_.run(EnvelopeShader{envelope_source(shape.quantity)},
                {.first = static_cast<int>(first), .count = static_cast<int>(count), .texels = texels},
                {groups_for(count, envelope_lanes), 1, 1});
  }
}

Envelope Envelope::copy() const {
  Envelope result(device_);
  result.grid_ = grid_;
  result.layout_ = layout_;
  if (texture_.name() != 0) result.texture_ = texture_.copy("frozen envelope");
  return result;
}

std::vector<float> Envelope::sample(const std::vector<glm::vec4>& indices) const {
  if (indices.empty()) return {};
  const gl::Buffer points("sample points", indices);
  const gl::Buffer samples("samples", indices.size() * sizeof(float));
  texture_.bind_sampler(SampleEnvelopeShader::envelope_binding);
  points.view().bind(SampleEnvelopeShader::points_binding);
  samples.view().bind(SampleEnvelopeShader::samples_binding);
  device_.run(SampleEnvelopeShader{layout_}, {.counts = counts(), .count = static_cast<int>(indices.size())},
              {groups_for(indices.size(), envelope_lanes), 1, 1});
  return samples.view().read<float>();
}

std::vector<float> Envelope::download() const {
  const glm::ivec3 texels = texture_.size();
  std::vector<float> values(static_cast<std::size_t>(texels.x) * texels.y * texels.z);
  texture_.read(std::as_writable_bytes(std::span(values)));
  values.resize(grid_.voxels());
  return values;
}

}  // namespace glbeam::render
