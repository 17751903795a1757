// Measured files and simulated scanners, through the whole pipeline.
#include <gmock/gmock.h>

#include "core/pipeline/pipeline.hpp"
#include "core/pipeline/source_spec.hpp"
#include "tests/stages/factorized/scene.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {
namespace {

void expect_accurate_source(const SourceSpec& spec, Settings settings = {}) {
  settings.beamform.algorithm = Algorithm::factorized;
  const std::shared_ptr<Source> source = open_source(spec, settings);
  Pipeline pipeline(gpu().programs, gpu().limits());
  pipeline.configure(source, settings);
  const Image image = download(pipeline.compute(0).value());
  std::vector<std::byte> frame(source->acquisition().raw.frame_bytes());
  source->read(0, frame);
  const Errors errors = errors_of(image, pipeline.recipe(), frame);
  EXPECT_LT(errors.whole_db, -33);
  EXPECT_LT(errors.worst_lit_depth_db, -28);
}

class Measured : public testing::TestWithParam<const char*> {};

TEST_P(Measured, StaysWithinTheLimits) {
  SKIP_WITHOUT(sample_file(GetParam()));
  expect_accurate_source({.files = {sample_file(GetParam())}});
}

INSTANTIATE_TEST_SUITE_P(Factorized, Measured,
                         testing::Values("PWI_disk.mat", "arim_exp_data.mat7.mat", "notch_forces_48.bp"));

TEST(Factorized, MuscleInVivo) {
  const std::filesystem::path file = sample_file("eth_muscle_rf_dataset.hdf5");
  SKIP_WITHOUT(file);
  const TemporaryFolder folder;
  write_file(folder / "muscle.toml", R"(
    version = 1
    data = { file = "muscle.h5", array = "/data/rf_data/frame_1/shot_1", axes = ["channel", "sample"] }
    timing = { sampling_frequency_mhz = 20, center_frequency_mhz = 5.2083, start_time_us = 0, sound_speed_m_per_s = 1540 }
    probe = { type = "linear", pitch_mm = 0.23 }
    transmit = { type = "plane", angles_deg = [0], time_zero = "origin" })");
  expect_accurate_source({.files = {folder / "muscle.toml", file}});
}

class Simulated : public testing::TestWithParam<const char*> {};

TEST_P(Simulated, StaysWithinTheLimits) { expect_accurate_source({.demo = GetParam()}); }

INSTANTIATE_TEST_SUITE_P(Factorized, Simulated,
                         testing::Values("hercules", "forces", "plane-wave", "uhercules", "uforces", "readi",
                                         "chirp", "photoacoustic", "tpw", "vls", "synthetic-aperture",
                                         "diverging", "matrix"));

}  // namespace
}  // namespace glbeam::test
