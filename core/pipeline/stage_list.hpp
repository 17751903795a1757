// Which stages some settings ask for. A new stage gets its line in stage_list.cpp.
#pragma once

#include "core/graph/stage.hpp"

namespace glbeam {

struct ListedStage {
  /// A stage stays, with what it has kept, as long as this and those before it do.
  std::string name;
  std::function<std::unique_ptr<Stage>(Executor&, Stage* input)> make;
};

/// The one that turns ensembles into images.
ListedStage doppler_stage(const DopplerSettings& settings);

/// In order. The first is a BeamformStage.
std::vector<ListedStage> list_stages(const Settings& settings);

/// Whether the last of them gives complex images. Needs no context.
bool gives_complex_images(const Settings& settings);

/// Whether a part of the grid, beamformed by itself and more finely, would show something else.
bool depends_on_grid(const Settings& settings);

/// Without what follows the delayed channels of one frame, or takes the place of their sum.
Settings up_to_channels(Settings settings);

}  // namespace glbeam
