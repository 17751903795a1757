#include "core/stages/autofocus/sharpness.hpp"

#include <algorithm>

#include "core/model/arithmetic.hpp"
#include "generated/autofocus.hpp"

namespace glbeam {

double measure_sharpness(Executor& executor, const Field& image) {
  constexpr std::size_t part_voxels = 1 << 20;  // Within every device's storage block.
  const std::size_t voxels = image.shape.grid.voxels();
  BufferSet buffers(executor);
  double total = 0;
  for (std::size_t first = 0; first < voxels; first += part_voxels) {
    const int count = static_cast<int>(std::min(part_voxels, voxels - first));
    const int runs = divide_up(count, sharpness_run);
    const BufferRange sums{"sharpness"};
    buffers.assign({{sums.buffer, runs * sizeof(double)}});
    executor.run({Pass::of("sharpness", SharpnessShader{executor.limits().emulated_doubles},
                           {.count = count, .runs = runs}, {divide_up(runs, 64), 1, 1},
                           {{SharpnessShader::voxels_binding,
                             image.values.part(first * sizeof(glm::vec2), count * sizeof(glm::vec2))},
                            {SharpnessShader::sums_binding, sums}})});
    for (const double sum : executor.view(sums).read<double>()) total += sum;
  }
  return total / static_cast<double>(voxels);
}

}  // namespace glbeam
