// What a server keeps for a window, and what it leaves beside a recording.
#include <gmock/gmock.h>

#include <glm/gtc/type_ptr.hpp>

#include "core/io/open.hpp"
#include "core/io/settings_file.hpp"
#include "core/live/recorder.hpp"
#include "core/schemes/resolve.hpp"
#include "core/stages/beamform/reference.hpp"
#include "tests/live/blocks.hpp"
#include "tests/support/files.hpp"

namespace glbeam::live {
namespace {

using testing::ElementsAre;

std::shared_ptr<const live::Setup> setup_of(const Block& block) {
  return std::make_shared<live::Setup>(check_block(std::as_bytes(std::span(&block, 1)), Budget({})));
}

std::vector<int> numbers_in(const Clip& clip) {
  std::vector<int> numbers;
  for (std::size_t index = 0; index < clip.frame_count(); ++index)
    numbers.push_back(static_cast<int>(clip.frame(index)[0]));
  return numbers;
}

TEST(Ring, KeepsTheLatestFramesOfAStreamThatMeanTheSame) {
  Block block = forces_block();
  const auto first = setup_of(block);
  block.parameters.speed_of_sound = 1400;
  const auto slower = setup_of(block);
  block.parameters.time_offset = -2e-6F;
  const auto deeper = setup_of(block);
  const std::size_t bytes = first->acquisition.raw.frame_bytes();
  Ring ring(4 * bytes);
  const auto add = [&](const auto& setup, int stream, int number) {
    return ring.add(setup, stream, std::vector(bytes, static_cast<std::byte>(number)));
  };
  add(first, 0, 1);
  add(first, 1, 2);
  const auto held = add(slower, 0, 3);
  EXPECT_EQ(held->acquisition().sound_speed, 1400);
  add(first, 0, 4);
  add(first, 0, 5);
  EXPECT_THAT(numbers_in(*add(first, 0, 6)), ElementsAre(3, 4, 5, 6));
  EXPECT_THAT(numbers_in(*add(deeper, 0, 7)), ElementsAre(7));
  EXPECT_THAT(numbers_in(*held), ElementsAre(1, 3));
}

TEST(Recorder, OtherSettingsStayInOneFileAndGiveTheClientsImageAgain) {
  Block block = forces_block();
  block.parameters.acquisition_kind = BeamformerAcquisitionKind_HERCULES;
  block.parameters.single_focus = block.parameters.single_orientation = 1;
  block.parameters.transmit_receive_orientation = 0x12;
  block.parameters.focal_vector[1] = -20e-3F;
  block.parameters.time_offset = -14e-6F;
  const auto first = setup_of(block);
  block.parameters.speed_of_sound = 1470;
  block.parameters.f_number = 0.7F;
  block.parameters.demodulation_frequency = 4e6F;
  block.filters[0].kaiser = {1.5e6F, 4, 23};
  const glm::mat4 tilted(glm::mat4x3({0, 1e-3, 2e-3}, {-2e-3, 1e-3, 0}, {0, 0, 0}, {1e-3, 0, 6e-3}));
  std::ranges::copy(std::span(glm::value_ptr(tilted), 16), block.parameters.das_voxel_transform);
  block.parameters.output_points[0] = 3;
  block.parameters.output_points[1] = 4;
  block.parameters.output_points[2] = 1;
  const auto latest = setup_of(block);

  const RawLayout& raw = first->acquisition.raw;
  std::vector<std::byte> frame(raw.frame_bytes());
  for (std::size_t i = 0; i < raw.frame_samples; ++i)
    store_sample(raw, frame, i, 1000 * std::sin(static_cast<double>(i * i)));
  const test::TemporaryFolder folder;
  Recorder recorder;
  recorder.start(folder / "scan.bp");
  recorder.add(first, frame);
  recorder.add(latest, frame);
  ASSERT_THAT(recorder.status().files, ElementsAre(folder / "scan.bp")) << recorder.status().error;

  const Settings settings = io::read_settings(folder / "scan-settings.toml");
  const Recipe again =
      resolve(io::open_recording({folder / "scan.bp"}, settings)->acquisition(), settings.beamform);
  const Recipe client = resolve(latest->acquisition, latest->settings.beamform);
  const std::vector<Complex> expected = reference::beamform(client, frame);
  const std::vector<Complex> found = reference::beamform(again, frame);
  ASSERT_THAT(again.grid.counts, ElementsAre(4, 1, 3));
  for (std::size_t voxel = 0; voxel < expected.size(); ++voxel) {
    const std::size_t same = voxel % 3 * 4 + voxel / 3;
    EXPECT_LT(glm::distance(again.grid.position(same), client.grid.position(voxel)), 1e-12);
    EXPECT_LT(std::abs(found[same] - expected[voxel]), 1e-4 * std::abs(expected[voxel])) << voxel;
  }
}

}  // namespace
}  // namespace glbeam::live
