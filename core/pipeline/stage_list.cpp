#include "core/pipeline/stage_list.hpp"

#include <algorithm>

#include "core/stages/autofocus/screen_stage.hpp"
#include "core/stages/autofocus/stage.hpp"
#include "core/stages/autofocus/surface_stage.hpp"
#include "core/stages/average/stage.hpp"
#include "core/stages/beamform/stage.hpp"
#include "core/stages/doppler/block_stage.hpp"
#include "core/stages/doppler/xdoppler_stage.hpp"
#include "core/stages/transmits/stage.hpp"
#include "core/stages/ulm/stage.hpp"
#include "core/stages/user/image_stage.hpp"
#include "core/stages/vector/stage.hpp"

namespace glbeam {
namespace {

template <class Type, class... Arguments>
ListedStage listed(std::string name, Arguments... arguments) {
  return {std::move(name), [=](Executor& executor, Stage* input) {
            return std::make_unique<Type>(executor, input, arguments...);
          }};
}

}  // namespace

ListedStage doppler_stage(const DopplerSettings& settings) {
  if (settings.mode == Mode::vector) return listed<VectorStage>("vector");
  if (settings.mode == Mode::xdoppler) return listed<XDopplerStage>("xdoppler");
  const bool has_blocks = settings.clutter_block && chosen_clutter_filter(settings) == ClutterFilter::svd;
  return has_blocks ? listed<BlockDopplerStage>("doppler in blocks") : listed<DopplerStage>("doppler");
}

std::vector<ListedStage> list_stages(const Settings& settings) {
  std::vector list{listed<BeamformStage>("beamform")};
  if (settings.beamform.find_surface) list.push_back(listed<SurfaceStage>("surface"));
  if (settings.autofocus) list.push_back(listed<AutofocusStage>("autofocus"));
  if (settings.beamform.estimate_delays) list.push_back(listed<ScreenStage>("screen"));
  if (settings.beamform.per_transmit) list.push_back(listed<TransmitsStage>("transmits"));
  if (settings.beamform.average > 1) list.push_back(listed<AverageStage>("average"));

  // Stages on the image come after a filter that gives frames, and before sums that need them.
  bool needs_doppler = uses_ensembles(settings);
  const auto add_doppler = [&] {
    if (std::exchange(needs_doppler, false)) list.push_back(doppler_stage(settings.doppler));
  };
  const bool localizes = settings.doppler.mode == Mode::ulm;
  if (localizes ||
      (settings.doppler.mode == Mode::bmode && stages_on(StagePlace::ensemble, settings.stages).empty()))
    add_doppler();
  for (std::size_t index = 0; index < settings.stages.size(); ++index) {
    const StagePlace place = settings.stages[index].definition->place;
    if (place == StagePlace::image) list.push_back(listed<ImageStage>(fmt::format("image {}", index), index));
    if (place == StagePlace::ensemble) add_doppler();
  }
  add_doppler();
  if (localizes) list.push_back(listed<UlmStage>("ulm"));
  return list;
}

bool gives_complex_images(const Settings& settings) {
  bool complex = !is_coherence(settings.beamform.beamformer.value_or(Beamformer::das));
  for (const UserStage& stage : stages_on(StagePlace::channels, settings.stages))
    complex = stage.output().quantity == Quantity::echo;
  for (const UserStage& stage : settings.stages) {
    if (stage.definition->place >= StagePlace::image) complex = stage.output().quantity == Quantity::echo;
  }
  return complex && settings.doppler.mode == Mode::bmode;
}

Settings up_to_channels(Settings settings) {
  settings.beamform.beamformer = Beamformer::das;
  settings.beamform.algorithm = Algorithm::direct;
  settings.beamform.per_transmit = false;
  settings.beamform.average = 1;
  settings.doppler = {};
  settings.ulm = {};
  settings.stages = stages_on(StagePlace::traces, settings.stages);
  return settings;
}

bool depends_on_grid(const Settings& settings) {
  const auto has_neighbours = [](const UserStage& stage) { return stage.definition->reach > 0; };
  return chosen_clutter_filter(settings.doppler) == ClutterFilter::svd ||
         settings.doppler.mode == Mode::vector || settings.doppler.mode == Mode::ulm ||
         averages_depths(settings.beamform.beamformer.value_or(Beamformer::das)) ||
         std::ranges::any_of(stages_on(StagePlace::channels, settings.stages), has_neighbours) ||
         std::ranges::any_of(stages_on(StagePlace::image, settings.stages), has_neighbours);
}

}  // namespace glbeam
