#include <gtest/gtest.h>

#include "core/io/open.hpp"
#include "core/live/recorder.hpp"
#include "core/live/setup.hpp"
#include "core/model/recipe.hpp"
#include "core/schemes/resolve.hpp"
#include "tests/live/blocks.hpp"
#include "tests/support/files.hpp"

namespace glbeam::live {
namespace {

TEST(Harmonic, ARecordingKeepsTheEmissionAndSoItsFilterRejectsTheFundamental) {
  Block block = forces_block();
  block.parameters.emission_parameters.sine = {1, 2.5e6};
  const live::Setup setup = check_block(std::as_bytes(std::span(&block, 1)), Budget({}));
  EXPECT_EQ(setup.acquisition.pulse.center_frequency, 5e6);
  EXPECT_EQ(setup.acquisition.pulse.transmit_frequency, 2.5e6);

  const test::TemporaryFolder folder;
  Recorder recorder;
  recorder.start(folder / "scan.bp");
  recorder.add(std::make_shared<live::Setup>(setup),
               std::vector<std::byte>(setup.acquisition.raw.frame_bytes()));
  const Filter filter = resolve(io::open_recording({folder / "scan.bp"}, {})->acquisition(), {}).filter;
  const auto gain = [&](double frequency) {
    Complex sum;
    for (int i = 0; i < std::ssize(filter.taps); ++i)
      sum += filter.taps[i] * phasor(frequency * i / block_rate);
    return std::abs(sum);
  };
  for (const double frequency : {1.75e6, 2.5e6, 3.25e6})
    EXPECT_LT(20 * std::log10(gain(frequency) / gain(5e6)), -25) << frequency;
}

}  // namespace
}  // namespace glbeam::live
