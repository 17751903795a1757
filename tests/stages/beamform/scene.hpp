// Small recipes on noise, which leaves an error nowhere to hide. Sizes are no multiple of any tile or block.
#pragma once

#include "core/graph/device_image.hpp"
#include "core/stages/beamform/stage.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam::test {

constexpr double fast_limit_db = -55;
constexpr double full_limit_db = -70;

/// IQ at 10 MHz about 5 MHz, onto a plane of 19 x 21 voxels whose echoes run past both ends of the traces.
Recipe plane_waves(int transmits, int channels);
/// Each element fires in turn.
Recipe synthetic_aperture(int elements);
/// One plane wave, and a lattice of point receivers whose lines are the events, onto a volume.
Recipe receiver_lattice(int columns, int lines);
/// Each kind of wave from a convex probe, and a second group that is heard by lines.
Recipe every_wave();

/// Frames of white noise.
std::vector<std::byte> noise(const RawLayout& layout, int frames, double amplitude = 1000);

struct Trial {
  Recipe recipe;
  int frames = 1;
  std::optional<Kernel> kernel;
  DeviceLimits limits = gpu().limits();
  std::vector<std::byte> data;  ///< Noise, if empty.
};

struct Outcome {
  Plan plan;
  std::vector<Image> images;
  double error_db = 0;           ///< Against the reference, over the voxels that have no term at a jump.
  std::vector<unsigned> faults;  ///< Of each frame.
};

Outcome run(Trial trial);

/// The source and the recipe of a trial that has data.
Job job_of(const Trial& trial);

std::vector<Pass> passes_named(const Plan& plan, std::string_view name);
/// Of the first pass of that name.
int baked(const Plan& plan, std::string_view pass, std::string_view name);

/// Runs it at both precisions, and with half-float arithmetic and subgroups off where the device has them.
void expect_agreement(Trial trial);

}  // namespace glbeam::test
