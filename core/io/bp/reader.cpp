#include "core/io/bp/reader.hpp"

#include <algorithm>
#include <cstring>

#include "core/io/bp/format.hpp"
#include "core/io/bp/parameters.hpp"
#include "core/io/bp/zstd_bytes.hpp"
#include "core/io/container/limits.hpp"
#include "core/io/read/joined.hpp"
#include "core/io/read/reader.hpp"
#include "core/io/read/series.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/model/error.hpp"
#include "core/model/parallel.hpp"

namespace glbeam::io {
namespace {

// NAME_00.zst, NAME_01.zst and so on are successive captures. The first is listed even if it is missing.
std::vector<std::filesystem::path> side_files(const std::filesystem::path& path, bool compressed) {
  std::vector<std::filesystem::path> files;
  for (int number = 0;; ++number) {
    const auto file = path.parent_path() /
                      fmt::format("{}_{:02}.{}", path.stem().string(), number, compressed ? "zst" : "bin");
    std::error_code error;
    if (number > 0 && !std::filesystem::exists(file, error)) return files;
    protect_input(file);
    files.push_back(file);
  }
}

Acquisition bp_acquisition(const bp::Parameters& parameters, const Settings& settings) {
  RowColumn description = parameters.description;
  const bool lacks_speed = description.sound_speed == 0;
  if (lacks_speed) description.sound_speed = settings.beamform.sound_speed.value_or(0);
  Acquisition acquisition = row_column_acquisition(description);
  acquisition.reader_inputs.sound_speed = lacks_speed;
  acquisition.notes.insert(acquisition.notes.end(), parameters.notes.begin(), parameters.notes.end());
  acquisition.warnings.insert(acquisition.warnings.end(), parameters.warnings.begin(),
                              parameters.warnings.end());
  acquisition.acquisitions_in_file = parameters.acquisitions;
  if (parameters.acquisitions > 1 && !settings.source.acquisition) {
    acquisition.notes.push_back(fmt::format(
        "this is the first of {} acquisitions; --acquisition picks another", parameters.acquisitions));
  }
  return acquisition;
}

struct BpHeader {
  std::size_t index = 0;  ///< Of the acquisition.
  bp::Parameters parameters;
  Acquisition acquisition;
};

class BpCapture : public Source {
 public:
  BpCapture(std::shared_ptr<const BpHeader> header, std::filesystem::path file, FileStamp stamp)
      : header_(std::move(header)),
        parameters_(header_->parameters),
        file_(std::move(file)),
        stamp_(std::move(stamp)) {
    naming(file_, [&] {
      require_unchanged(file_, stamp_);
      open_data();
    });
  }

  [[nodiscard]] const Acquisition& acquisition() const override { return header_->acquisition; }
  [[nodiscard]] std::size_t frame_count() const override { return parameters_.ensembles; }
  [[nodiscard]] bool is_one_stream() const override { return parameters_.compressed; }

  void read(std::size_t first, std::span<std::byte> destination) override {
    const std::size_t count = frames_in(first, destination);
    const std::size_t bytes = acquisition().raw.frame_bytes();
    naming(file_, [&] {
      require_unchanged(file_, stamp_);
      any_read_ = true;
      const auto read_one = [&](std::size_t done) {
        read_ensemble(first + done, destination.subspan(done * bytes, bytes));
      };
      if (data_->is_concurrent()) return parallel_for(count, read_one);
      for (std::size_t done = 0; done < count; ++done) read_one(done);
    });
  }

  bool verify(std::chrono::milliseconds patience) override { return !any_read_ || data_->verify(patience); }

 private:
  void open_data() {
    const BytesPtr file = file_bytes(file_);
    const std::uint64_t size = parameters_.places ? parameters_.places->bytes
                                                  : parameters_.description.raw.frame_bytes() *
                                                        parameters_.acquisitions * parameters_.ensembles;
    const std::uint64_t offset = parameters_.data_offset.value_or(0);
    const bool embedded = parameters_.data_offset.has_value();
    // A plain block of version 2 may have others after it.
    const std::uint64_t rest = embedded && !parameters_.compressed ? size : file->size() - offset;
    const std::uint64_t stored = embedded ? parameters_.data_bytes.value_or(rest) : rest;
    if (parameters_.compressed) {
      data_ = zstd_bytes(file, offset, stored, size);
    } else {
      if (stored != size)
        throw InputError("the dimensions call for {} bytes of data, but there are {}", size, stored);
      file->require(offset, size);
      data_ = file;
      start_ = offset;
    }
  }

  void gather(std::size_t first_ensemble, std::span<std::byte> out) {
    const RawLayout& raw = acquisition().raw;
    for (const bp::Run& run :
         bp::trace_runs(*parameters_.places, raw, first_ensemble, out.size() / raw.frame_bytes()))
      data_->read(start_ + run.from, out.subspan(run.to, run.bytes));
  }

  void read_ensemble(std::size_t ensemble, std::span<std::byte> out) {
    if (!parameters_.places)
      return data_->read(start_ + (ensemble * parameters_.acquisitions + header_->index) * out.size(), out);
    if (!parameters_.compressed || !parameters_.places->mixes_ensembles) return gather(ensemble, out);
    // A zstd stream can only go back by starting again, so each pass over it serves many frames.
    if (ensemble < batch_first_ || (ensemble - batch_first_) * out.size() >= batch_.size()) {
      const RawLayout& raw = acquisition().raw;
      const std::size_t fitting =
          limits::batch_bytes / (out.size() + sizeof(bp::Run) * raw.channels * raw.events);
      batch_ = std::vector<std::byte>();
      std::vector<std::byte> batch(std::clamp<std::size_t>(fitting, 1, parameters_.ensembles - ensemble) *
                                   out.size());
      gather(ensemble, batch);
      batch_ = std::move(batch);
      batch_first_ = ensemble;
    }
    std::memcpy(out.data(), &batch_[(ensemble - batch_first_) * out.size()], out.size());
  }

  std::shared_ptr<const BpHeader> header_;
  const bp::Parameters& parameters_;
  std::filesystem::path file_;
  FileStamp stamp_;
  BytesPtr data_;
  std::uint64_t start_ = 0;
  std::vector<std::byte> batch_;
  std::size_t batch_first_ = 0;
  bool any_read_ = false;
};

}  // namespace

bool is_bp(std::span<const std::byte> first_bytes) {
  return first_bytes.size() >= sizeof bp::magic &&
         std::memcmp(first_bytes.data(), &bp::magic, sizeof bp::magic) == 0;
}

bool is_bp(const std::filesystem::path& path) {
  const std::string start = file_bytes(path)->peek(0, sizeof bp::magic);
  return is_bp(std::as_bytes(std::span(start)));
}

std::unique_ptr<Source> open_bp_parameters(const std::filesystem::path& path, const Samples& samples,
                                           const Settings& settings, const Medium& medium) {
  protect_input(path);
  Acquisition acquisition = bp_acquisition(
      bp::read_parameters(*file_bytes(path), settings.source.acquisition.value_or(0)), settings);
  acquisition.medium = medium;
  const RawLayout& own = acquisition.raw;
  const std::size_t firings = own.events * own.firings_per_event();
  const std::size_t stored_channels = own.frame_samples / own.channel_stride;
  if (samples.length(Role::channel) != static_cast<std::size_t>(own.channels))
    samples.expect(Role::channel, stored_channels, "the file");
  if (samples.length(Role::event) > 1) {
    samples.expect(Role::event, firings, "the file");
    samples.expect(Role::sample, own.samples, "the file");
  } else if (samples.length(Role::sample) != firings * own.samples) {
    samples.expect(Role::sample, own.channel_stride, "the file");
  }
  Frames frames = array_frames(samples, TraceOrder::by_channel);
  const RawLayout given = std::exchange(frames.layout, own);
  if (given.complex != own.complex)
    throw InputError("{} is {}, unlike the file's samples", samples.name(),
                     given.complex ? "complex" : "real");
  frames.layout.kind = given.kind;
  frames.layout.channel_stride = given.channel_stride;
  frames.layout.event_stride = static_cast<std::size_t>(own.samples) * own.firings_per_event();
  frames.layout.frame_samples = given.frame_samples;
  return source_of(std::move(acquisition), std::move(frames));
}

std::unique_ptr<Source> open_bp(const std::filesystem::path& path, const Settings& settings) {
  const std::size_t index = settings.source.acquisition.value_or(0);
  const auto header =
      std::make_shared<BpHeader>(BpHeader{index, bp::read_parameters(*file_bytes(path), index)});
  const bp::Parameters& parameters = header->parameters;
  validate(parameters.description.raw);
  const auto captures = parameters.data_offset ? std::vector{path} : side_files(path, parameters.compressed);
  std::vector<FileStamp> stamps(captures.size());
  std::ranges::transform(captures, stamps.begin(), file_stamp);
  Parts parts{.open = [=](std::size_t capture) {
    return std::make_unique<BpCapture>(header, captures[capture], stamps[capture]);
  }};
  // Each is checked now, and the first is left open.
  for (std::size_t capture = captures.size(); capture-- > 0;) parts.first = parts.open(capture);
  header->acquisition = bp_acquisition(parameters, settings);
  if (captures.size() == 1) return std::move(parts.first);
  for (std::size_t capture = 0; capture <= captures.size(); ++capture)
    parts.starts.push_back(capture * parameters.ensembles);
  return joined(header->acquisition, std::move(parts));
}

}  // namespace glbeam::io
