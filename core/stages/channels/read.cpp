#include "core/stages/channels/read.hpp"

#include <algorithm>

#include "core/gl/error.hpp"

namespace glbeam {

bool read_channels(Executor& executor, Stage& stage, const Recipe& recipe, std::size_t frame,
                   const ReceiverList& receivers, std::span<std::complex<float>> values,
                   const Progress& progress) {
  const ReceiverList used(recipe.groups);
  std::vector<int> places;
  for (const Receiver& receiver : used.receivers()) places.push_back(receivers.index_of(receiver));
  std::ranges::fill(values, 0);

  const auto copy = [&](const Batch& /*batch*/) {
    const auto heard = executor.view(delayed_values).read<std::complex<float>>();
    const auto weights = executor.view(delayed_weights).read<float>();
    gl::check("reading the delayed channels");
    for (std::size_t first = 0; first < heard.size(); first += places.size()) {
      for (std::size_t i = 0; i < places.size(); ++i)
        values[places[i]] = weights[first + i] * heard[first + i];
      values = values.subspan(receivers.size());
    }
    return true;
  };
  const std::vector<VoxelBox> tiles =
      cut_into_slabs(recipe.grid, most_tile_voxels(used.size(), executor.limits()));
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    const Progress part = part_of(progress, static_cast<double>(index), static_cast<double>(tiles.size()));
    const Request request{.region = tiles[index],
                          .first = frame,
                          .memory_bytes = executor.limits().memory_bytes,
                          .trial = &recipe,
                          .summing = Summing::none};
    if ((part && !part(0)) || !stage.run(request, copy, part)) return false;
  }
  return true;
}

}  // namespace glbeam
