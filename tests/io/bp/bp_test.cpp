#include <random>

#include "core/model/memory_source.hpp"
#include "core/schemes/filter_design.hpp"
#include "tests/io/bp/fixture.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

using Scheme = RowColumnScheme;

struct SampleFile {
  std::string name;
  std::vector<Vec3> targets_mm;
  std::optional<double> f_number;
};

class SampleFiles : public testing::TestWithParam<SampleFile> {};

TEST_P(SampleFiles, ShowTheirTargets) {
  const auto path = sample_file(GetParam().name + ".bp");
  SKIP_WITHOUT(path);
  const auto source = io::open_bp(path, {});
  const Imager image(source->acquisition(), frame_of(*source, 0), {.f_number = GetParam().f_number});
  const auto axes = image.recipe().grid.axes().value();
  for (const Vec3& target_mm : GetParam().targets_mm) {
    const Vec3 peak = image.peak_near(target_mm * mm);
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(peak[axis] / mm, target_mm[axis], axis == 2 ? 0.05 : 0.1) << "axis " << axis;
      EXPECT_TRUE(axes[axis].first <= peak[axis] && peak[axis] <= axes[axis].last) << "axis " << axis;
    }
    EXPECT_GT(image.magnitude(peak), 4 * image.magnitude(peak - Vec3(0, 0, 3 * mm)));
  }
}

INSTANTIATE_TEST_SUITE_P(Bp, SampleFiles,
                         testing::Values(SampleFile{"forces_48", {{-3, 0, 12}, {2, 0, 20}}},
                                         SampleFile{"forces_20_v1", {{-1, 0, 8}, {1.5, 0, 14}}},
                                         SampleFile{"uforces_8", {{-3, 0, 12}, {2, 0, 20}}},
                                         SampleFile{"hercules_24", {{-1.5, 2, 10}, {2, -1, 16}}},
                                         SampleFile{"tpw_17", {{-1.5, 2, 10}, {2, -1, 16}}},
                                         SampleFile{"forces_32_chirp", {{-3, 0, 12}, {2, 0, 20}}},
                                         SampleFile{"notch_forces_48", {{-2.1, 0, 20.05}}, 0.5}),
                         [](const auto& test) { return test.param.name; });

TEST_F(BpFiles, AreKnownByTheirFirstBytes) {
  const std::string bytes = version_2_draft().bytes;
  EXPECT_TRUE(io::is_bp(std::as_bytes(std::span(bytes))));
  EXPECT_FALSE(io::is_bp(std::as_bytes(std::span(bytes).first(7))));
  EXPECT_FALSE(io::is_bp(std::as_bytes(std::span(bytes).subspan(1))));
}

TEST_F(BpFiles, EnsemblesAreFramesAndEachAcquisitionHasItsOwnFocus) {
  const auto source = open(version_2_draft(), 1);
  ASSERT_EQ(source->frame_count(), 3);
  for (const int index : {2, 0, 1}) EXPECT_EQ(value_of(*source, index), 2 * index + 1);
  EXPECT_NEAR(source->acquisition().frame_rate.value(), 25, 1e-4);
  EXPECT_NEAR(source->acquisition().groups[0].transmits[0].source.y, 1 * mm, 1e-9);
  expect_refusal(version_2_draft(), "no acquisition 2", 2);
}

TEST_F(BpFiles, OnlyVersion21LacksHalfThePulseInItsTimeOffset) {
  for (const int minor : {0, 1, 7}) {
    const double time_zero =
        open(version_2_draft().put(12, minor))->acquisition().groups[0].transmits[0].time_zero;
    EXPECT_NEAR(time_zero, minor == 1 ? 1.8e-6 : 1e-6, 1e-12);
  }
}

TEST_F(BpFiles, Version3HasAPulseATimeOffsetAndSourcesForEachAcquisition) {
  EXPECT_FALSE(open(version_3_draft())->acquisition().pulse.chirp);
  const auto source = open(version_3_draft(), 1);
  const Acquisition& acquisition = source->acquisition();
  EXPECT_EQ(value_of(*source, 2), 5);
  EXPECT_EQ(acquisition.pulse.chirp.value().start_frequency, 3e6);
  ASSERT_EQ(acquisition.groups.size(), 2);
  const Transmit& on_rows = acquisition.groups[0].transmits[0];
  EXPECT_LT(glm::distance(on_rows.source, {0, 3 * mm, -20 * mm}), 1e-8);
  EXPECT_LT(glm::distance(acquisition.groups[1].transmits[0].source, {-1 * mm, 0, -20 * mm}), 1e-8);
  EXPECT_NEAR(arrival_time(on_rows, {0, 3 * mm, 10 * mm}, 1500), 22e-6, 1e-11);
}

TEST_F(BpFiles, ContrastIsCombinedOnlyOnce) {
  EXPECT_EQ(open(version_2_draft().put(172, 1))->acquisition().raw.event_stride, 96);
  EXPECT_EQ(open(version_3_draft().put(120, 1))->acquisition().raw.contrast, Contrast::a1s2);
  EXPECT_EQ(open(version_3_draft().put(120, 1, 1))->acquisition().raw.contrast, Contrast::none);
  EXPECT_EQ(open(version_2_draft().put(172, 2))->acquisition().raw.event_stride, 64);
  EXPECT_EQ(open(version_3_draft().put(120, 2))->acquisition().raw.contrast, Contrast::a2);
  EXPECT_EQ(open(version_3_draft().put(120, 2, 1))->acquisition().raw.event_stride, 32);
}

TEST_F(BpFiles, ContrastAndTheEmissionOfAHarmonicSurviveWriting) {
  for (const Contrast contrast : {Contrast::none, Contrast::a1s2, Contrast::a2}) {
    RowColumn description = array_of(Scheme::forces, 4, 4);
    description.raw = row_column_layout(SampleKind::int16, false, 4, 4, 64, 800, 4, contrast);
    description.pulse = sine_pulse(2.5e6, 3);
    MemorySource original(row_column_acquisition(description),
                          std::vector<std::byte>(description.raw.frame_bytes()));
    const auto source = open(written(description, original));
    EXPECT_EQ(source->acquisition().raw, description.raw);
    EXPECT_EQ(source->acquisition().pulse.center_frequency, 5e6);
    EXPECT_EQ(source->acquisition().pulse.transmit_frequency, 2.5e6);
  }
}

TEST_F(BpFiles, OnlyADemodulationFarFromTheEmissionMeansAHarmonic) {
  const auto pulse = [&](const Draft& draft) { return open(draft)->acquisition().pulse; };
  EXPECT_TRUE(pulse(version_2_draft().put(196, 2.5e6F)).is_harmonic());
  EXPECT_TRUE(pulse(version_2_draft().put(192, 0.0F, 2.5e6F)).is_harmonic()) << "no cycles are stated";
  EXPECT_FALSE(pulse(version_2_draft().put(196, 4e6F)).is_harmonic());
  EXPECT_FALSE(pulse(version_2_draft().put(196, 5.0F)).is_harmonic());
  const auto chirp = [](float start, float end) {
    return version_2_draft().put(184, 1, 240).put(240, 4e-6F, start, end);
  };
  EXPECT_EQ(pulse(chirp(2e6F, 3e6F)).chirp.value().end_frequency, 6e6);
  EXPECT_EQ(pulse(chirp(5.2e6F, 0.4e6F)).chirp.value().end_frequency, 0.4e6);
  EXPECT_EQ(pulse(version_2_draft().put(56, 0.0F).put(172, 2).put(196, 2e6F)).center_frequency, 4e6);
}

TEST_F(BpFiles, WhatIsGuessedOrLeftOutIsTold) {
  EXPECT_EQ(remarks(version_2_draft()), "");
  EXPECT_EQ(remarks(version_3_draft()), "");
  const Draft unpaused = version_2_draft().put(24, 1).put(160, 0.0F);
  EXPECT_NEAR(open(unpaused)->acquisition().frame_rate.value(), 100, 1e-4);
  EXPECT_FALSE(open(version_2_draft().put(160, 0.0F))->acquisition().frame_rate);
  for (const auto& [draft, remark] : std::vector<std::pair<Draft, std::string>>{
           {unpaused, "note: no ensemble interval"},
           {version_2_draft().put(196, 2.5e6F), "note: a harmonic is imaged"},
           {version_2_draft().put(172, 2), "--center-frequency 10 shows"},
           {version_2_draft().put(172, 1, 300), "note: the file has contrast parameters"},
           {version_3_draft().put(124, 2), "note: of the contrast flags 0x2"},
           {version_2_draft().put(204, 5.0F, 1e-3F), "angle of 5 degrees is not used"},
           {version_2_draft().put(200, HUGE_VALF, 5.0F), "warning: the slice is steered by 5"},
           {version_2_draft().put(48, 1).put(56, 0.0F), "warning: band-pass sampling"},
           {version_2_draft().put(92, 1e-3F), "warning: the transducer transform"},
           {version_2_draft().put(164, 13).put(200, 1, 1, 240), "warning: the file states a Hadamard code"},
           {version_2_draft().put(164, 12).put(200, 1, 1, 0, 0),
            "warning: nothing tells whether the 2 channels"}}) {
    EXPECT_THAT(remarks(draft), HasSubstr(remark));
  }
}

TEST_F(BpFiles, SideFilesFollowOneAnotherAndAreNeverOverwritten) {
  const Draft draft = version_2_draft().put(36, -1);
  expect_refusal(draft, "scan_00.bin");
  write_file(folder / "scan_00.bin", Draft().frames_at(0, 6).bytes);
  write_file(folder / "scan_01.bin", Draft().frames_at(0, 6, 100).bytes);
  const auto source = open(draft);
  ASSERT_EQ(source->frame_count(), 6);
  EXPECT_EQ(value_of(*source, 4), 102);
  EXPECT_EQ(value_of(*source, 1), 2);
  EXPECT_THROW(io::PendingFile(folder / "scan_01.bin"), InputError);
  write_file(folder / "scan_01.bin", Draft().frames_at(0, 7).bytes);
  EXPECT_THROW(value_of(*source, 4), InputError) << "it has changed";
  write_file(folder / "scan_01.bin", Draft().frames_at(0, 5).bytes);
  expect_refusal(draft, "scan_01.bin: the dimensions call for 4800 bytes");
}

TEST_F(BpFiles, EverySchemeAndKindOfSampleSurvivesWriting) {
  const Vec3 target(0.4 * mm, 0, 6 * mm);
  int variant = 0;
  for (const Scheme scheme : {Scheme::forces, Scheme::uforces, Scheme::hercules, Scheme::uhercules,
                              Scheme::tpw, Scheme::vls, Scheme::flash, Scheme::hero_pa}) {
    SCOPED_TRACE(scheme_name(scheme));
    const bool sparse = scheme == Scheme::uforces || scheme == Scheme::uhercules;
    RowColumn description = array_of(scheme, 4, 4);
    description.raw =
        row_column_layout(static_cast<SampleKind>(variant % 3), variant % 2 == 1, 4, 4, 256, 1030, 6);
    description.raw.channel_map = {5, 0, 3, 1};
    description.pitch[1] = 0.2 * mm;
    if (sparse) description.sparse_elements = {3, 0, 1};
    if (variant++ == 2) description.pulse = chirp_pulse({2e-6, 4e6, 7e6});
    if (scheme == Scheme::forces) {
      description.quadrature_pairs = true;
      description.sampling_frequency = 10e6;
    }
    if (scheme == Scheme::hercules || scheme == Scheme::vls)
      description.events[0] = {Lines::columns, Lines::rows, 0, -4 * mm, 1 * mm};
    if (scheme == Scheme::tpw)
      description.events = {{}, {.angle = 0.1}, {Lines::columns, Lines::rows, -0.05}, {}};
    if (scheme == Scheme::hero_pa) description.events[0].transmit = Lines::none;
    Experiment experiment = row_column_experiment(description, {target});
    experiment.rig.gain = 1000;
    MemorySource original(experiment.acquisition, experiment.record());
    const auto source = open(written(description, original));
    EXPECT_EQ(source->acquisition().raw, description.raw);
    const Complex expected = Imager(experiment).at(target);
    EXPECT_GT(std::abs(expected), 1000);
    EXPECT_LT(std::abs(Imager(source->acquisition(), frame_of(*source, 0)).at(target) / expected - 1.0),
              1e-4);
  }
}

TEST_F(BpFiles, CompressedFramesAreReadInAnyOrderAndDamageIsFound) {
  const RowColumn description = array_of(Scheme::forces, 8, 8, 1000);
  std::vector<std::byte> frames(5 * description.raw.frame_bytes());
  for (std::size_t index = 0; index < frames.size(); ++index)
    frames[index] = static_cast<std::byte>(index * index / 9973);
  MemorySource original(row_column_acquisition(description), std::move(frames));
  Draft draft = written(description, original);
  const std::size_t size = draft.bytes.size();
  draft.bytes.append(3, '\0');
  const auto source = open(draft);
  for (const int index : {0, 1, 4, 4, 2, 3, 4, 0})
    EXPECT_TRUE(frame_of(*source, index) == frame_of(original, index)) << index;

  expect_refusal(Draft(draft).put(28, 6), "the zstd stream holds");
  expect_refusal(Draft(draft).put(size / 2, 0x55555555), "damaged");
  expect_refusal({draft.bytes.substr(0, size - 2)}, "truncated");
  expect_refusal({draft.bytes.substr(0, size / 2)}, "truncated");
}

TEST_F(BpFiles, AChecksumIsVerifiedThoughOnlyTheFirstFrameIsRead) {
  const RowColumn description = array_of(Scheme::forces, 8, 8, 1000);
  std::vector<std::byte> frames(3 * description.raw.frame_bytes());
  std::ranges::generate(frames,
                        [random = std::mt19937()]() mutable { return static_cast<std::byte>(random()); });
  MemorySource original(row_column_acquisition(description), std::move(frames));
  Draft draft = written(description, original);
  constexpr std::chrono::minutes patience(5);
  const auto sound = open(draft);
  frame_of(*sound, 0);
  EXPECT_TRUE(sound->verify(patience));

  // Noise is stored as it is, so only the checksum tells of this.
  draft.bytes[5000] ^= 1;
  const auto damaged = open(draft);
  EXPECT_FALSE(frame_of(*damaged, 0) == frame_of(original, 0));
  EXPECT_THAT([&] { damaged->verify(patience); }, testing::ThrowsMessage<InputError>(HasSubstr("checksum")));
}

TEST_F(BpFiles, RefusalsNameTheirCause) {
  expect_refusal(version_2_draft().put(8, 5), "version 5");
  expect_refusal(version_2_draft().put(172, 3), "contrast mode 3");
  expect_refusal(version_2_draft().put(172, 2).put(68, 51), "4 traces of 51 samples do not fit");
  expect_refusal(version_2_draft().put(184, 2), "emission kind 2");
  expect_refusal(version_2_draft().put(64, 300), "stored channel 0 more than once");
  expect_refusal(version_2_draft().put(44, 2), "Walsh");
  expect_refusal(version_2_draft().put(164, 6), "RACES is only a name");
  expect_refusal(version_2_draft().put(164, 14), "kind 14");
  expect_refusal(version_2_draft().put(164, 13).put(200, 2, 1, 240), "halves of XDoppler have 2 and 1");
  expect_refusal(version_2_draft().put(164, 12).put(200, 1, 1, 3, 1), "1 bins of 3 rows");
  expect_refusal(version_2_draft().put(164, 12).put(76, 5).put(200, 4, 1, 0, 0),
                 "share 2 rows evenly among 4");
  expect_refusal(version_2_draft().put(164, 12).put(16, 100, 4).put(72, 3, 3).put(200, 3, 0, 0, 0),
                 "has 3 bins");
  expect_refusal(version_2_draft().put(76, 3), "order 3");
  expect_refusal(version_2_draft().put(68, 101), "do not fit");
  expect_refusal(version_2_draft().put(72, 3), "stored channels");
  expect_refusal(version_2_draft().put(64, 5199), "channel mapping");
  expect_refusal(version_2_draft().put(168, -1), "acquisition parameters is missing");
  expect_refusal(version_2_draft().put(28, 4), "truncated");
  expect_refusal(version_3_draft().put(88, 2), "tiles");
  expect_refusal(version_3_draft().put(52, 280), "layout record");
  expect_refusal(version_3_draft().put(32, 4798), "4800 bytes");
}

TEST_F(BpFiles, NoCutOrWildFieldGivesAnythingButARefusal) {
  for (const Draft& draft :
       {version_2_draft(), version_3_draft(), version_4_draft(), stack_draft(), hexdoppler_draft()}) {
    ASSERT_EQ(refusal(draft), "");
    for (std::size_t offset = 0; offset < 404; offset += 4) {
      EXPECT_NE(refusal({draft.bytes.substr(0, offset)}), "") << offset;
      for (const std::uint32_t value : {0U, 3U, 0x7FFFFFFFU, 0x7F7FFFFFU, 0x80000000U, 0xFFFFFFFEU}) {
        EXPECT_NO_THROW(refusal(Draft(draft).put(offset, value))) << offset << " " << value;
      }
    }
  }
}

}  // namespace
}  // namespace glbeam::test
