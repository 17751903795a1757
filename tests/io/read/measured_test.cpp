// The measured sample files, through the float64 reference.
#include <algorithm>

#include "core/schemes/resolve.hpp"
#include "core/stages/beamform/reference.hpp"
#include "tests/io/read/support.hpp"

namespace glbeam::test {
namespace {

// The envelope of a file's first frame, anywhere; positions in mm.
class Envelope {
 public:
  Envelope(const std::filesystem::path& file, double f_number) : source_(io::open_recording({file}, {})) {
    BeamformSettings settings;
    settings.f_number = f_number;
    recipe_ = resolve(source_->acquisition(), settings);
    traces_ = reference::front_end(recipe_, frame_of(*source_, 0));
  }

  double operator()(double x, double z) const {
    return std::abs(reference::beamform(recipe_, traces_, Vec3(x, 0, z) * 1e-3));
  }
  [[nodiscard]] Source& source() const { return *source_; }

 private:
  std::unique_ptr<Source> source_;
  Recipe recipe_;
  reference::Traces traces_;
};

double place_of_peak(double first, double last, double step, const std::function<double(double)>& value) {
  std::vector<double> values;
  for (int index = 0; first + index * step <= last; ++index) values.push_back(value(first + index * step));
  return first + step * static_cast<double>(std::ranges::max_element(values) - values.begin());
}

TEST(Measured, MustDiscIsInPlace) {
  SKIP_WITHOUT(sample_file("PWI_disk.mat"));
  const Envelope envelope(sample_file("PWI_disk.mat"), 1.5);
  EXPECT_EQ(envelope.source().frame_count(), 32);
  EXPECT_EQ(envelope.source().acquisition().frame_rate, 1e4);
  // Mean echo on eighths of rings just inside and just outside the rim, which has a radius of 10.4 mm.
  for (int eighth = 0; eighth < 8; ++eighth) {
    const auto arc = [&](double radius) {
      double sum = 0;
      for (int step = 0; step < 40; ++step) {
        const Complex place = radius * phasor((eighth + step / 40.0) / 8);
        sum += envelope(-0.8 + place.real(), 22.6 + place.imag());
      }
      return sum;
    };
    EXPECT_GT(arc(9.4), 2 * arc(11.4)) << eighth;
  }
}

TEST(Measured, BrainNotchAndBackWallAreInPlaceInBothMatVersions) {
  SKIP_WITHOUT(sample_file("arim_exp_data.mat7.mat"));
  const Envelope envelope(sample_file("arim_exp_data.mat7.mat"), 0.5);
  EXPECT_NEAR(place_of_peak(10, 35, 0.05, [&](double z) { return envelope(-2, z); }), 20.0, 0.1);
  EXPECT_NEAR(place_of_peak(-10, 10, 0.05, [&](double x) { return envelope(x, 20); }), -2.0, 0.15);
  EXPECT_NEAR(place_of_peak(30, 50, 0.05, [&](double z) { return envelope(8, z); }), 41.2, 0.15);
  const auto series =
      io::open_recording({sample_file("arim_exp_data.mat7.mat"), sample_file("arim_exp_data.mat73.mat")}, {});
  EXPECT_TRUE(frame_of(*series, 0) == frame_of(*series, 1));
}

TEST(Measured, MuscleBandIsInPlaceThroughADescription) {
  const std::filesystem::path file = sample_file("eth_muscle_rf_dataset.hdf5");
  SKIP_WITHOUT(file);
  const TemporaryFolder folder;
  write_file(folder / "muscle.toml",
             "version = 1\n[data]\nfile = '" + std::filesystem::absolute(file).string() + R"('
array = "/data/rf_data/frame_*/shot_*"
axes = ["frame", "event", "channel", "sample"]
[timing]
sampling_frequency_mhz = { array = "/data/f_sampling", scale = 1e-6 }
center_frequency_mhz = { array = "/trans_params/f_central", scale = 1e-6 }
start_time_us = 0
sound_speed_m_per_s = 1540
[probe]
type = "linear"
elements = { array = "/trans_params/x_num_of_elements" }
pitch_mm = 0.23
[transmit]
type = "plane"
angles_deg = 0
)");
  const Envelope envelope(folder / "muscle.toml", 1);
  EXPECT_EQ(envelope.source().frame_count(), 2);
  // The band has several layers, of which now one and now another is the brightest, so its middle shows the
  // slope.
  std::vector<double> depths;
  for (const double x : {-12.0, 0.0, 12.0}) {
    const auto power = [&](double z) {
      double sum = 0;
      for (int step = -10; step <= 10; ++step) sum += std::pow(envelope(x + 0.3 * step, z), 2);
      return sum;
    };
    const double peak = place_of_peak(8, 45, 0.1, power);
    EXPECT_THAT(peak, testing::AllOf(testing::Gt(21.5), testing::Lt(23.7)));
    double total = 0;
    double moment = 0;
    for (int step = -20; step <= 20; ++step) {
      total += power(peak + 0.1 * step);
      moment += power(peak + 0.1 * step) * 0.1 * step;
    }
    depths.push_back(peak + moment / total);
  }
  EXPECT_TRUE(std::ranges::is_sorted(depths)) << testing::PrintToString(depths);
}

TEST(Measured, StreamsAndChunksArePacked) {
  for (const char* name : {"forces_20_v1.bp", "arim_exp_data.mat7.mat", "arim_exp_data.mat73.mat"}) {
    SKIP_WITHOUT(sample_file(name));
    EXPECT_TRUE(io::open_recording({sample_file(name)}, {})->is_packed()) << name;
  }
}

}  // namespace
}  // namespace glbeam::test
