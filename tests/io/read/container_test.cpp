#include <numeric>

#include "core/io/container/container.hpp"

#include <matio.h>

#include <algorithm>
#include <array>
#include <random>

#include "core/io/read/frames.hpp"
#include "core/io/read/spectrum.hpp"
#include "tests/io/read/support.hpp"

namespace glbeam::test {
namespace {

using io::Role;
using testing::ElementsAre;
using testing::HasSubstr;

io::NodePtr npy_root(const std::string& type, const std::string& shape, const std::string& numbers) {
  return io::open_npy(io::memory_bytes(
      npy_file("{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }", numbers)));
}

TEST(Npy, KeepsTheMeaningOfEveryNumberType) {
  const auto first_two = [](const std::string& type, const std::string& numbers) {
    io::Frames frames = io::array_frames({npy_root(type, "2,", numbers)->array(), "x", {Role::sample}});
    std::vector<std::byte> frame(frames.layout.frame_bytes());
    frames.read(0, frame);
    return std::vector{load_sample(frames.layout, frame, 0), load_sample(frames.layout, frame, 1)};
  };
  EXPECT_THAT(first_two("|i1", as_bytes<std::int8_t>({-128, 127})), ElementsAre(-128.0, 127.0));
  EXPECT_THAT(first_two("|u1", as_bytes<std::uint8_t>({0, 255})), ElementsAre(0.0, 255.0));
  EXPECT_THAT(first_two("<i2", as_bytes<std::int16_t>({-32768, 32767})), ElementsAre(-32768.0, 32767.0));
  EXPECT_THAT(first_two(">i2", std::string("\x01\x02\xff\xfe")), ElementsAre(258.0, -2.0));
  EXPECT_THAT(first_two("<u2", as_bytes<std::uint16_t>({1, 65535})), ElementsAre(1.0, 65535.0));
  EXPECT_THAT(first_two("<i4", as_bytes<std::int32_t>({-8000000, 70000})), ElementsAre(-8e6, 7e4));
  EXPECT_THAT(first_two("<u4", as_bytes<std::uint32_t>({0, 4000000000})), ElementsAre(0.0, 4e9));
  EXPECT_THAT(first_two("<i8", as_bytes<std::int64_t>({-(1LL << 40), 3})), ElementsAre(-0x1p40, 3.0));
  EXPECT_THAT(first_two("<u8", as_bytes<std::uint64_t>({1ULL << 63U, 3})), ElementsAre(0x1p63, 3.0));
  EXPECT_THAT(first_two("<f2", as_bytes<std::uint16_t>({0x3e00, 0xc000})), ElementsAre(1.5, -2.0));
  EXPECT_THAT(first_two("<f8", as_bytes<double>({0x1p-80, -0.25})), ElementsAre(0x1p-80, -0.25));
  EXPECT_THAT(first_two("<c16", as_bytes<double>({1, 2, 3, -4})), ElementsAre(Complex(1, 2), Complex(3, -4)));
}

TEST(Npy, RefusesWhatIsNoArrayOfNumbersBeforeAllocating) {
  EXPECT_THAT(refusal([] { npy_root("|O", "1,", "12345678"); }), HasSubstr("objects"));
  EXPECT_THAT(refusal([] { npy_root("<f4", "3, 0", ""); }), HasSubstr("3 x 0"));
  EXPECT_THAT(refusal([] { npy_root("<f4", "1000000, 1000000", "1234"); }), HasSubstr("truncated"));
  EXPECT_THAT(refusal([] { npy_root("<f4", "4294967296, 4294967296", "1234"); }), HasSubstr("2^56"));
  EXPECT_THAT(refusal([] { npy_root("<f4", "-1,", "1234"); }), HasSubstr("shape"));
}

// Every order of the five axes, so also C against Fortran order, and frames that run fastest.
TEST(Frames, AreTheSameInEveryAxisOrder) {
  const auto length = [](Role role) {
    return std::array<std::size_t, 6>{1, 3, 4, 5, 7, 2}.at(static_cast<int>(role));
  };
  const auto weight = [](Role role) {
    return std::array{0, 1000, 100, 10, 1, 10000}.at(static_cast<int>(role));
  };
  std::vector roles{Role::frame, Role::event, Role::channel, Role::sample, Role::iq};
  do {
    io::Shape shape;
    std::vector<std::int16_t> numbers{0};
    for (const Role role : roles) {
      shape.push_back(length(role));
      std::vector<std::int16_t> longer;
      for (const std::int16_t number : numbers) {
        for (std::size_t step = 0; step < length(role); ++step)
          longer.push_back(static_cast<std::int16_t>(number + weight(role) * step));
      }
      numbers = longer;
    }
    const io::ArrayPtr array = io::flat_array({shape, io::Number::int16},
                                              {io::memory_bytes(as_bytes(numbers)), 0, io::Number::int16});
    io::Frames frames = io::array_frames({array, "x", roles});
    ASSERT_EQ(frames.count, 3);
    const std::size_t bytes = frames.layout.frame_bytes();
    for (const auto& [first, count] : {std::pair{2, 1}, {0, 1}, {1, 2}, {0, 3}}) {
      std::vector<std::byte> some(count * bytes);
      frames.read(first, some);
      for (int at = 0; at < count * 140; ++at) {
        const int event = at / 35 % 4;
        const int channel = at / 7 % 5;
        const int frame = at / 140;
        const double expected = 1000 * (first + frame) + 100 * event + 10 * channel + at % 7;
        ASSERT_EQ(load_sample(frames.layout, std::span(some).subspan(frame * bytes),
                              frames.layout.trace_start(channel, event) + at % 7),
                  Complex(expected, expected + 10000));
      }
    }
  } while (std::ranges::next_permutation(roles).found);
}

TEST(Frames, ArePickedAcrossStoredOnes) {
  std::vector<std::int16_t> numbers(3UL * 10);
  std::iota(numbers.begin(), numbers.end(), 0);
  const io::ArrayPtr array = io::flat_array({{3, 10}, io::Number::int16},
                                            {io::memory_bytes(as_bytes(numbers)), 0, io::Number::int16});
  const io::Frames picked = io::picked_frames(io::array_frames({array, "x", {Role::frame, Role::sample}}), 1,
                                              2, 2, {4, 0, std::nullopt, 7});
  std::vector<std::int16_t> found(4UL * 4);
  picked.read(0, std::as_writable_bytes(std::span(found).first(4)));
  picked.read(1, std::as_writable_bytes(std::span(found)));
  EXPECT_THAT(found, ElementsAre(0, 0, 7, 8, 14, 15, 10, 11, 0, 0, 17, 18, 24, 25, 20, 21));
}

class CountingBytes : public io::Bytes {
 public:
  explicit CountingBytes(io::BytesPtr bytes) : bytes_(std::move(bytes)) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_->size(); }
  [[nodiscard]] double passes() const { return static_cast<double>(count_) / static_cast<double>(size()); }

 private:
  void read_within(std::uint64_t offset, std::span<std::byte> out) override {
    count_ += out.size();
    bytes_->read(offset, out);
  }

  io::BytesPtr bytes_;
  std::size_t count_ = 0;
};

// A cell that holds a short text and then a complex int16 array.
void write_mat_cell(const std::filesystem::path& path, mat_ft version, std::array<std::size_t, 3> dimensions,
                    std::vector<std::int16_t>& real, std::vector<std::int16_t>& imaginary) {
  std::string text = "abc";
  std::array<std::size_t, 2> text_size{1, 3};
  std::array<std::size_t, 2> cell_size{1, 2};
  mat_complex_split_t parts{real.data(), imaginary.data()};
  matvar_t* cell = Mat_VarCreate("data", MAT_C_CELL, MAT_T_CELL, 2, cell_size.data(), nullptr, 0);
  Mat_VarSetCell(cell, 0,
                 Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UINT8, 2, text_size.data(), text.data(), 0));
  Mat_VarSetCell(
      cell, 1, Mat_VarCreate(nullptr, MAT_C_INT16, MAT_T_INT16, 3, dimensions.data(), &parts, MAT_F_COMPLEX));
  mat_t* file = Mat_CreateVer(path.string().c_str(), nullptr, version);
  EXPECT_EQ(Mat_VarWrite(file, cell, MAT_COMPRESSION_ZLIB), 0);
  Mat_Close(file);
  Mat_VarFree(cell);
}

std::vector<std::int16_t> noise(std::size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<std::int16_t> numbers(count);
  for (std::int16_t& number : numbers) number = static_cast<std::int16_t>(random());
  return numbers;
}

TEST(Mat, ReadsCompressedFramesInOrderInLinearTime) {
  const TemporaryFolder folder;
  constexpr std::size_t frame_samples = 1000UL * 20;
  constexpr std::size_t count = 150;
  std::vector<std::int16_t> real = noise(frame_samples * count, 1);
  std::vector<std::int16_t> imaginary = noise(frame_samples * count, 2);
  write_mat_cell(folder / "long.mat", MAT_FT_MAT5, {1000, 20, count}, real, imaginary);

  const auto bytes = std::make_shared<CountingBytes>(io::file_bytes(folder / "long.mat"));
  io::Frames frames = io::array_frames(
      {io::open_mat(bytes)->require_array("data/2"), "x", {Role::frame, Role::channel, Role::sample}});
  std::vector<std::byte> frame(frames.layout.frame_bytes());
  const auto check = [&](std::size_t index) {
    frames.read(index, frame);
    for (const std::size_t at : {std::size_t{0}, std::size_t{7777}, frame_samples - 1}) {
      ASSERT_EQ(load_sample(frames.layout, frame, at),
                Complex(real[index * frame_samples + at], imaginary[index * frame_samples + at]));
    }
  };
  for (std::size_t index = 0; index < count; ++index) check(index);
  // The real half is passed once more, on the way to the imaginary half.
  const double in_order = bytes->passes();
  EXPECT_LT(in_order, 2);
  check(count / 2);
  EXPECT_LT(bytes->passes() - in_order, 0.4);
}

TEST(Mat, VerifiesWithoutReadingAgainWhatWasRead) {
  const TemporaryFolder folder;
  std::vector<std::int16_t> real = noise(2'000'000, 1);
  write_mat_cell(folder / "long.mat", MAT_FT_MAT5, {1000, 20, 100}, real, real);
  const auto bytes = std::make_shared<CountingBytes>(io::file_bytes(folder / "long.mat"));
  io::Frames frames = io::array_frames(
      {io::open_mat(bytes)->require_array("data/2"), "x", {Role::frame, Role::channel, Role::sample}});
  std::vector<std::byte> frame(frames.layout.frame_bytes());
  frames.read(0, frame);
  const double first_frame = bytes->passes();
  EXPECT_TRUE(frames.verify(std::chrono::milliseconds::max()));
  EXPECT_THAT(bytes->passes() - first_frame, testing::AllOf(testing::Gt(0.2), testing::Lt(0.6)));
}

TEST(Frames, PickedOnesKeepTheirGapsAndTheirCheck) {
  io::Frames stored{RawLayout::by_event(SampleKind::int16, false, 3, 1, 8), 4};
  stored.verify = [](std::chrono::milliseconds) { return false; };
  stored.gaps = {"rf", {{2, 3, "were never written"}}};
  stored.warnings = {"another", stored.gaps.warnings().front()};
  const io::Frames picked = io::picked_frames(stored, 1, 1, 8, {0, 8, 16});
  EXPECT_THAT(picked.warnings,
              ElementsAre("another", "rf lacks samples of frames 6 to 8: they were never written"));
  EXPECT_FALSE(picked.verify({}));
}

TEST(Mat, Versions7And73HoldTheSameTree) {
  const TemporaryFolder folder;
  std::vector<std::int16_t> real = noise(24, 1);
  std::vector<std::int16_t> imaginary = noise(24, 2);
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    write_mat_cell(folder / "cell.mat", version, {4, 3, 2}, real, imaginary);
    const io::NodePtr root = io::open_container(folder / "cell.mat");
    EXPECT_THAT(root->names(), ElementsAre("data"));
    EXPECT_EQ(root->text("data/1"), "abc");
    EXPECT_EQ(root->find("data/3"), nullptr);
    const io::ArrayPtr array = root->require_array("data/2");
    EXPECT_EQ(array->format().text(), "4 x 3 x 2 complex int16");
    std::array<float, 4> values{};
    array->read({{1, 1, 2}, {1, 2, 1}}, io::Number::float32, std::as_writable_bytes(std::span(values)));
    EXPECT_THAT(values, ElementsAre(real[18], imaginary[18], real[22], imaginary[22]));
  }
}

TEST(Hdf5, AFileThatWasSavedAgainIsReadAfreshWhileTheOldOneIsOpen) {
  const TemporaryFolder folder;
  std::vector<std::int16_t> numbers = noise(600, 1);
  write_mat_cell(folder / "first.mat", MAT_FT_MAT73, {4, 3, 2}, numbers, numbers);
  write_mat_cell(folder / "second.mat", MAT_FT_MAT73, {50, 3, 4}, numbers, numbers);
  const io::ArrayPtr old = io::open_container(folder / "first.mat")->require_array("data/2");
  write_file(folder / "first.mat", read_file(folder / "second.mat"));
  EXPECT_EQ(io::open_container(folder / "first.mat")->require_array("data/2")->format().text(),
            "50 x 3 x 4 complex int16");
}

TEST(Mat, EveryTruncationAndChangedByteIsReadOrRefused) {
  const TemporaryFolder folder;
  std::vector<std::int16_t> real = noise(24, 1);
  write_mat_cell(folder / "cell.mat", MAT_FT_MAT5, {4, 3, 2}, real, real);
  const std::string whole = read_file(folder / "cell.mat");
  const auto outcome = [](const std::string& contents) {
    return refusal([&] { io::open_mat(io::memory_bytes(contents))->require_array("data/2"); });
  };
  for (std::size_t size = 129; size < whole.size(); ++size)
    EXPECT_THAT(outcome(whole.substr(0, size)), HasSubstr("truncated"));
  // The stream has a checksum.
  std::size_t refused = 0;
  for (std::size_t at = 136; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] = static_cast<char>(~damaged[at]);
    refused += outcome(damaged) != "nothing was refused" ? 1 : 0;
  }
  EXPECT_EQ(refused, whole.size() - 136);
}

TEST(Spectrum, FindsTheCarrierDespiteAnOffsetAndNoise) {
  const RawLayout layout = RawLayout::by_event(SampleKind::float32, false, 1, 16, 900);
  for (const double frequency : {0.05, 0.25, 0.37}) {
    std::vector<std::byte> frame(layout.frame_bytes());
    const std::vector<std::int16_t> hiss = noise(layout.frame_samples, 3);
    for (std::size_t at = 0; at < layout.frame_samples; ++at) {
      const std::size_t channel = at / 900;
      const double cycles =
          (static_cast<double>(at % 900) - 300 - 21.3 * static_cast<double>(channel)) * frequency;
      store_sample(layout, frame, at,
                   5000 + std::exp(-cycles * cycles) * std::cos(2 * pi * cycles) + hiss[at] * 1e-6);
    }
    EXPECT_NEAR(io::estimate_frequency(layout, frame).value_or(0), frequency, 0.02 * frequency);
  }
  EXPECT_FALSE(io::estimate_frequency(layout, std::vector<std::byte>(layout.frame_bytes())));
}

TEST(Spectrum, FindsThePeakOfAPulse) {
  std::vector<double> pulse(600);
  for (std::size_t at = 0; at < pulse.size(); ++at) {
    const double cycles = (static_cast<double>(at) - 211.5) / 48;
    pulse[at] = std::exp(-cycles * cycles) * std::sin(2 * pi * cycles);
  }
  EXPECT_NEAR(io::envelope_peak(pulse, 1.0 / 48), 211.5, 0.5);
}

}  // namespace
}  // namespace glbeam::test
