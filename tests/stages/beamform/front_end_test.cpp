#include <gtest/gtest.h>

#include "core/model/memory_source.hpp"
#include "core/schemes/filter_design.hpp"
#include "core/stages/beamform/reference.hpp"
#include "core/stages/front_end/plan.hpp"
#include "tests/stages/beamform/scene.hpp"

namespace glbeam::test {
namespace {

// Three of five stored channels, shuffled, with `padding` samples after each.
RawLayout mapped_layout(SampleKind kind, bool complex, int events, int samples, int padding,
                        Contrast contrast = Contrast::none) {
  RawLayout raw{kind, complex, samples, 3, events};
  raw.contrast = contrast;
  raw.event_stride = static_cast<std::size_t>(samples) * raw.firings_per_event();
  raw.channel_stride = raw.event_stride * events + padding;
  raw.frame_samples = raw.channel_stride * 5;
  raw.channel_map = {4, 0, 3};
  return raw;
}

double decode_error_db(const RawLayout& raw, const DeviceLimits& limits = gpu().limits()) {
  Recipe recipe = plane_waves(1, raw.channels);
  recipe.raw = raw;
  recipe.decode = Decode::hadamard;
  const std::vector<std::byte> frame = noise(raw, 1, 32767);
  Executor executor(gpu().programs, limits);
  BeamformStage stage(executor, nullptr);
  stage.configure(job_of({.recipe = recipe, .data = frame}));
  stage.run({recipe.grid.box(), 0, 1, limits.memory_bytes}, [](const Batch&) { return true; }, {});
  EXPECT_LE(passes_named(stage.latest_plan(), "decode").at(0).shader.shared_bytes, limits.shared_bytes);
  const int stride = baked(stage.latest_plan(), "decode", "OUTPUT_STRIDE");
  const std::vector<float> decoded = executor.view(decoded_traces).read<float>();
  double error = 0;
  double energy = 0;
  const float* trace = decoded.data();
  for (int channel = 0; channel < raw.channels; ++channel) {
    for (const auto& expected : reference::decode_channel(raw, Decode::hadamard, frame, channel)) {
      for (std::size_t n = 0; n < expected.size(); ++n) {
        error += std::norm(expected[n] - (raw.complex ? Complex(trace[2 * n], trace[2 * n + 1]) : trace[n]));
        energy += std::norm(expected[n]);
      }
      trace += stride;
    }
  }
  return 10 * std::log10(error / energy);
}

class EachOrder : public testing::TestWithParam<int> {};

TEST_P(EachOrder, DecodesEveryKindOfData) {
  for (const auto kind : {SampleKind::int16, SampleKind::float16, SampleKind::float32}) {
    // Odd real traces start within a word, and even complex ones suit the widest loads.
    EXPECT_LT(decode_error_db(mapped_layout(kind, false, GetParam(), 71, 5)), -120) << name_of(kind);
    EXPECT_LT(decode_error_db(mapped_layout(kind, true, GetParam(), 70, 4)), -120)
        << name_of(kind) << " complex";
  }
}

TEST_P(EachOrder, GivesTheImageInBothModes) {
  for (const auto decode : {Decode::none, Decode::hadamard}) {
    Trial trial{plane_waves(GetParam(), 3), 1, Kernel::transmits};
    trial.recipe.raw = mapped_layout(SampleKind::int16, true, GetParam(), 70, 4);
    trial.recipe.decode = decode;
    trial.recipe.grid.counts = {3, 1, 11};
    EXPECT_LT(run(trial).error_db, fast_limit_db) << name_of(decode);
  }
}

INSTANTIATE_TEST_SUITE_P(, EachOrder,
                         testing::Values(2, 4, 8, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256),
                         testing::PrintToStringParamName());

TEST(FrontEnd, DecodesWithinLittleSharedMemory) {
  DeviceLimits limits = gpu().limits();
  limits.shared_bytes = 4096;
  EXPECT_LT(decode_error_db(mapped_layout(SampleKind::int16, false, 128, 70, 0), limits), -120);
}

TEST(FrontEnd, PassesEveryKindOfDataThrough) {
  for (const auto kind : {SampleKind::int16, SampleKind::float16, SampleKind::float32}) {
    for (const bool complex : {false, true}) {
      Trial trial{plane_waves(1, 3)};
      trial.recipe.raw = mapped_layout(kind, complex, 1, 101, 3);
      trial.recipe.decode = Decode::hadamard;  // Order 1
      EXPECT_LT(run(trial).error_db, fast_limit_db) << name_of(kind) << complex;
    }
  }
}

TEST(FrontEnd, ReducesEveryEventsContrastTripleWithoutWrapping) {
  for (const auto decode : {Decode::none, Decode::hadamard}) {
    Trial trial{plane_waves(4, 3)};
    trial.recipe.raw = mapped_layout(SampleKind::int16, false, 4, 101, 1, Contrast::a1s2);
    trial.recipe.decode = decode;
    trial.data = noise(trial.recipe.raw, 1, 32767);
    expect_agreement(trial);
  }
}

Trial filtered(bool complex, int decimation, int taps, int samples) {
  Trial trial{plane_waves(2, 3)};
  Recipe& recipe = trial.recipe;
  recipe.raw = mapped_layout(SampleKind::int16, complex, 2, samples, 1);
  recipe.sampling = {samples * 1e5, 4.03e-6, complex ? 4e6 : 0};
  recipe.filter = kaiser_filter({recipe.sampling, complex, 5e6, decimation}, {2e6, 5.65, taps});
  return trial;
}

TEST(FrontEnd, DemodulatesAtAnyDecimation) {
  for (const int decimation : {1, 2, 3, 8, 40}) {
    SCOPED_TRACE(decimation);
    expect_agreement(filtered(false, decimation, 37, 1500));
  }
  expect_agreement(filtered(true, 2, 21, 301));
}

TEST(FrontEnd, ReadsFiltersThatOutgrowSharedMemoryDirectly) {
  Trial trial = filtered(true, 2, 8191, 301);
  trial.recipe.precision = Precision::full;
  const Outcome outcome = run(trial);
  EXPECT_EQ(baked(outcome.plan, "pack", "STAGED"), 0);
  EXPECT_LT(outcome.error_db, full_limit_db);
}

TEST(FrontEnd, ScalesAnyRangeOfNumbers) {
  for (const auto beamformer : {Beamformer::das, Beamformer::cf}) {
    for (const double amplitude : {1e-27, 1e25}) {
      Trial trial{plane_waves(5, 11)};
      trial.recipe.beamformer = beamformer;
      trial.data = noise(trial.recipe.raw, 1, amplitude);
      expect_agreement(trial);
    }
  }
}

TEST(FrontEnd, KeepsAWeakSignalBesideAFullScaleOne) {
  for (const auto kind : {SampleKind::int16, SampleKind::float32}) {
    Trial trial{plane_waves(4, 11)};
    trial.recipe.raw.kind = kind;
    trial.recipe.decode = Decode::hadamard;
    trial.recipe.grid = Grid::from_axes({-1e-3, 1e-3, 7}, {}, {5e-3, 9e-3, 9});
    trial.data = noise(trial.recipe.raw, 1, 3.3);  // 80 dB down
    store_sample(trial.recipe.raw, trial.data, 0, 32767);
    EXPECT_LT(run(trial).error_db, fast_limit_db) << name_of(kind);
  }
}

TEST(FrontEnd, ReportsNonFiniteSamplesAndTakesThemAsZero) {
  for (const auto kind : {SampleKind::float16, SampleKind::float32}) {
    Trial trial{plane_waves(4, 3)};
    trial.recipe.raw = mapped_layout(kind, true, 4, 101, 2);
    trial.recipe.decode = Decode::hadamard;
    trial.data = noise(trial.recipe.raw, 1);
    store_sample(trial.recipe.raw, trial.data, trial.recipe.raw.channel_stride + 9,
                 NAN);  // An unused channel
    EXPECT_EQ(run(trial).faults.at(0), 0);
    store_sample(trial.recipe.raw, trial.data, 40, {NAN, -HUGE_VAL});
    const Outcome outcome = run(trial);
    EXPECT_EQ(outcome.faults.at(0), fault_bit(Fault::non_finite));
    EXPECT_LT(outcome.error_db, fast_limit_db);
  }
}

}  // namespace
}  // namespace glbeam::test
