// Doppler against motions that are known.
#include "core/io/open.hpp"
#include "core/simulate/flow_demo.hpp"
#include "core/simulate/scanner.hpp"
#include "tests/pipeline/support.hpp"
#include "tests/support/files.hpp"

namespace glbeam::test {
namespace {

TEST(Motion, TowardsTheProbeIsPositiveAtTheRateOfCompoundedFrames) {
  // Each of the 11 angles sees the scatterer where it is at that firing.
  constexpr int angles = 11;
  const Experiment experiment = plane_wave_rig(16, angles, 5);
  const RawLayout& raw = experiment.acquisition.raw;
  const simulate::Scanner scanner(experiment.rig);
  for (const double towards : {0.02, -0.03}) {
    std::vector<std::byte> bytes;
    for (int firing = 0; firing < 6 * angles; ++firing) {
      const auto frame = scanner.record({{{Vec3(0, 0, 10 * mm - towards * firing / (1000.0 * angles))}}});
      const auto event = std::span(frame).subspan(raw.trace_start(0, firing % angles) * raw.sample_bytes(),
                                                  raw.frame_bytes() / angles);
      bytes.insert(bytes.end(), event.begin(), event.end());
    }
    const auto source = std::make_shared<MemorySource>(experiment.acquisition, std::move(bytes));
    Settings settings{.beamform = {.x = Axis{}, .y = Axis{}, .z = Axis{10 * mm, 10 * mm}},
                      .doppler = {.mode = Mode::velocity, .clutter_filter = ClutterFilter::none}};
    const auto ratio = [&] { return images_of(source, settings).at(0).values.at(0) / towards; };
    EXPECT_NEAR(ratio(), 1, 0.03);
    settings.beamform.transmits = 3;
    EXPECT_NEAR(ratio(), 1, 0.03);
    settings.doppler.frame_rate = 2000;
    EXPECT_NEAR(ratio(), 2, 0.06);
  }
}

TEST(Motion, TheMeasuredDiscTurnsAtItsKnownRate) {
  const auto path = sample_file("PWI_disk.mat");
  SKIP_WITHOUT(path);
  const Settings settings{.beamform = {.x = Axis{-8 * mm, 6.4 * mm, 49}, .z = Axis{15.4 * mm, 29.8 * mm, 49}},
                          .doppler = {.mode = Mode::velocity, .clutter_filter = ClutterFilter::none}};
  const Image image = images_of(io::open_recording({path}, settings), settings).at(0);
  double moment = 0;
  double spread = 0;
  for (std::size_t voxel = 0; voxel < image.values.size(); ++voxel) {
    const Vec3 offset = image.shape.grid.position(voxel) - Vec3(-0.8 * mm, 0, 22.6 * mm);
    if (glm::length(offset) > 7 * mm) continue;
    moment += offset.x * image.values[voxel];
    spread += offset.x * offset.x;
  }
  RecordProperty("slope", std::to_string(moment / spread));
  EXPECT_NEAR(moment / spread, -61.6, 6.16);
}

TEST(Motion, TheSvdFindsTheFlowDemosVessel) {
  const simulate::Vessel vessel;
  const std::shared_ptr<Source> source = simulate::open_demo("flow");
  Pipeline pipeline(gpu().programs, gpu().limits());
  const auto mean_over = [&](const std::vector<float>& values, double from, double to) {
    double sum = 0;
    double count = 0;
    for (std::size_t voxel = 0; voxel < values.size(); ++voxel) {
      const double off_axis = vessel.off_axis(pipeline.shape().grid.position(voxel));
      if (off_axis < from || off_axis > to) continue;
      sum += values[voxel];
      count += 1;
    }
    return sum / count;
  };

  pipeline.configure(source, {.doppler = {.mode = Mode::velocity}});
  const PipelineImage flow = pipeline.compute(0).value();
  const std::vector<float> velocity = download(flow).values;
  const std::vector<float> power = flow.field("power").values.read<float>();
  const double peak = -vessel.velocity(vessel.center).z;
  const double contrast_db = 10 * std::log10(mean_over(power, 0, 1) / mean_over(power, 1.3, 9));
  RecordProperty("peak_mm_s", std::to_string(mean_over(velocity, 0, 0.1) / mm));
  RecordProperty("contrast_db", std::to_string(contrast_db));
  EXPECT_NEAR(mean_over(velocity, 0, 0.1), peak, 0.1 * peak);
  EXPECT_NEAR(mean_over(velocity, 0.55, 0.65), 0.64 * peak, 0.1 * peak);
  EXPECT_GT(contrast_db, 15);

  const auto power_less = [&](int components) {
    pipeline.configure(source, {.doppler = {.mode = Mode::power, .clutter_cutoff = components}});
    return download(pipeline.compute(0).value()).values;
  };
  const double blood = mean_over(power_less(3), 0, 0.7);
  EXPECT_NEAR(10 * std::log10(mean_over(power_less(0), 1.3, 9) / blood), 40, 1);
  EXPECT_GT(mean_over(power_less(1), 1.3, 9), 30 * blood) << "the tissue moves";
}

}  // namespace
}  // namespace glbeam::test
