// The acquisitions that the workloads run, as docs/performance.md describes them. `small` suits a software
// renderer.
#pragma once

#include <memory>

#include "core/model/memory_source.hpp"
#include "core/model/recipe.hpp"

namespace glbeam::bench {

struct Scene {
  Acquisition acquisition;  ///< Its preferences hold the grid and f-number.
  int frames = 1;
};

Scene decode_scene(int order, bool small);
/// Coded int16 RF, as a scanner gives it.
Scene forces_rf_scene(bool small);
Scene forces_scene(bool small);
Scene hercules_scene(bool small);
Scene hercules_fine_scene(bool small);
Scene rca_scene(bool small);
Scene pw75_scene(bool small);
Scene disk_scene(bool small);
Scene matrix_scene(bool small);

/// 4096 of its voxels.
Grid middle_of(const Grid& grid);

/// Gaussian noise: white for RF, and filtered by exp(-(f / 0.2 fs)^2) for IQ.
std::shared_ptr<MemorySource> noise_source(const Scene& scene);

}  // namespace glbeam::bench
