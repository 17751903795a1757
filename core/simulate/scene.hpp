// The demos, before anything is simulated. Without a count, each fires what suits its size.
#pragma once

#include <optional>

#include "core/simulate/demo.hpp"
#include "core/simulate/phantom.hpp"

namespace glbeam::simulate {

struct Scene {
  Acquisition acquisition;
  Rig rig;
  Phantom phantom;
  std::optional<RowColumn> row_column;
};

struct SceneRequest {
  std::optional<int> transmits;
  DemoSize size = DemoSize::small;

  template <class Value>
  [[nodiscard]] Value pick(Value small, Value large) const {
    return size == DemoSize::small ? small : large;
  }
};

Scene hercules_scene(const SceneRequest& request);
Scene vessels_scene(const SceneRequest& request);
Scene uhercules_scene(const SceneRequest& request);
Scene photoacoustic_scene(const SceneRequest& request);
Scene forces_scene(const SceneRequest& request);
Scene uforces_scene(const SceneRequest& request);
Scene readi_scene(const SceneRequest& request);
Scene chirp_scene(const SceneRequest& request);
Scene tpw_scene(const SceneRequest& request);
Scene vls_scene(const SceneRequest& request);
Scene plane_wave_scene(const SceneRequest& request);

Scene focused_scene(const SceneRequest& request);
Scene synthetic_aperture_scene(const SceneRequest& request);
Scene convex_scene(const SceneRequest& request);
Scene phased_scene(const SceneRequest& request);
Scene diverging_scene(const SceneRequest& request);
Scene matrix_scene(const SceneRequest& request);
Scene immersion_scene(const SceneRequest& request);
Scene fat_scene(const SceneRequest& request);

/// -1 to 1 in `count` even steps; 0 if there is only one.
inline double spread(int index, int count) { return count > 1 ? 2.0 * index / (count - 1) - 1 : 0; }

/// A whole number of 64-sample blocks that lasts for `path` metres of sound.
inline int samples_for(double path, double rate, double sound_speed) {
  return 64 * static_cast<int>(std::ceil(path / sound_speed * rate / 64));
}

}  // namespace glbeam::simulate
