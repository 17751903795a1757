#include "core/render/percentile.hpp"

#include <bit>

#include "generated/radix.hpp"

namespace glbeam::render {

Percentile find_percentile(const Device& device, const Envelope& envelope, const PercentileQuery& query) {
  const gl::Buffer state("selection", std::vector<SelectState>(1));
  const gl::Buffer histogram("selection histogram", std::vector<unsigned>(radix_bins));
  static_assert(SelectCountShader::state_binding == SelectPickShader::state_binding &&
                SelectCountShader::histogram_binding == SelectPickShader::histogram_binding);
  state.view().bind(SelectCountShader::state_binding);
  histogram.view().bind(SelectCountShader::histogram_binding);
  envelope.texture().bind_sampler(SelectCountShader::envelope_binding);
  if (query.mask != nullptr) query.mask->texture().bind_sampler(SelectCountShader::mask_binding);

  const Grid& grid = envelope.grid();
  const auto coordinate = [&](int part) {
    return glm::vec4(grid.step(0)[part], grid.step(1)[part], grid.step(2)[part], grid.origin[part]);
  };
  const glm::ivec3 texels = envelope.texture().size();
  for (int digit = 0; digit < 4; ++digit) {
    device.run(
        SelectCountShader{
            .storage = envelope.layout(), .masked = query.mask != nullptr, .sector = grid.apex.has_value()},
        {.counts = envelope.counts(),
         .gain = query.gain,
         .mask_floor = query.mask_floor,
         .azimuth = coordinate(0),
         .elevation = coordinate(1),
         .digit = digit},
        {groups_for(texels.x, select_columns), groups_for(texels.y, select_rows), texels.z});
    device.run(SelectPickShader{}, {.per_million = query.per_million, .digit = digit}, {1, 1, 1});
  }
  const SelectState found = state.view().read<SelectState>().front();
  if (found.total == 0) return {};
  return {std::bit_cast<float>(found.key), std::bit_cast<float>(found.peak), ~found.peak_voxel, found.total};
}

}  // namespace glbeam::render
