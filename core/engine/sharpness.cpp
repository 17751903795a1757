#include "core/engine/sharpness.hpp"

#include <algorithm>

#include "core/plan/arithmetic.hpp"
#include "generated/doppler.hpp"

namespace glbeam {

double measure_sharpness(gl::Programs& programs, const DeviceLimits& limits, const DeviceImage& image) {
  constexpr std::size_t part_voxels = 1 << 20;  // Within every device's storage block.
  const std::size_t voxels = image.shape.grid.voxels();
  double total = 0;
  for (std::size_t first = 0; first < voxels; first += part_voxels) {
    const int count = static_cast<int>(std::min(part_voxels, voxels - first));
    const int runs = divide_up(count, sharpness_run);
    const gl::Buffer sums("sharpness", runs * sizeof(double));
    image.values.part(first * sizeof(glm::vec2), count * sizeof(glm::vec2))
        .bind(SharpnessShader::voxels_binding);
    sums.view().bind(SharpnessShader::sums_binding);
    programs.dispatch(SharpnessShader{limits.emulated_doubles}, {.count = count, .runs = runs},
                      {divide_up(runs, 64), 1, 1});
    for (const double sum : sums.view().read<double>()) total += sum;
  }
  return total / static_cast<double>(voxels);
}

}  // namespace glbeam
