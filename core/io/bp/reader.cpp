#include "core/io/bp/reader.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <map>

#include "core/io/bp/format.hpp"
#include "core/io/bp/parameters.hpp"
#include "core/io/bp/zstd_bytes.hpp"
#include "core/io/container/limits.hpp"
#include "core/io/read/series.hpp"
#include "core/io/write/pending_file.hpp"
#include "core/model/error.hpp"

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

// The data of all acquisitions and ensembles in one file.
struct BpCapture {
  BpCapture(const std::filesystem::path& path, const bp::Parameters& parameters) : data(file_bytes(path)) {
    const std::uint64_t size = parameters.places ? parameters.places->bytes
                                                 : parameters.description.raw.frame_bytes() *
                                                       parameters.acquisitions * parameters.ensembles;
    const std::uint64_t offset = parameters.data_offset.value_or(0);
    const bool embedded = parameters.data_offset.has_value();
    // A plain block of version 2 may have others after it.
    const std::uint64_t rest = embedded && !parameters.compressed ? size : data->size() - offset;
    const std::uint64_t stored = embedded ? parameters.data_bytes.value_or(rest) : rest;
    if (parameters.compressed) {
      has_checksum = has_zstd_checksum(*data, offset);
      data = zstd_bytes(data, offset, stored, size);
    } else {
      if (stored != size)
        throw InputError("the dimensions call for {} bytes of data, but there are {}", size, stored);
      data->require(offset, size);
      start = offset;
    }
  }

  BytesPtr data;
  std::uint64_t start = 0;
  bool has_checksum = false;
};

void read_to_checksum(Bytes& data, const std::atomic<bool>& cancelled) {
  constexpr std::uint64_t step = 16 << 20;
  for (std::uint64_t offset = (data.size() - 1) % step; offset < data.size() && !cancelled; offset += step)
    data.peek(offset, 1);
}

class BpSource : public Source {
 public:
  BpSource(const std::filesystem::path& path, const Settings& settings)
      : index_(settings.source.acquisition.value_or(0)),
        parameters_(bp::read_parameters(*file_bytes(path), index_)) {
    RowColumn& description = parameters_.description;
    if (description.sound_speed == 0) description.sound_speed = settings.beamform.sound_speed.value_or(0);
    validate(description.raw);
    captures_ = parameters_.data_offset ? std::vector{path} : side_files(path, parameters_.compressed);
    for (const std::filesystem::path& file : captures_) stamps_.push_back(file_stamp(file));
    // Each is checked now, and the first is left open.
    for (std::size_t capture = captures_.size(); capture-- > 0;)
      naming(captures_[capture],
             [&] { open_ = std::make_unique<BpCapture>(captures_[capture], parameters_); });
    acquisition_ = row_column_acquisition(description);
    acquisition_.notes.insert(acquisition_.notes.end(), parameters_.notes.begin(), parameters_.notes.end());
    acquisition_.warnings.insert(acquisition_.warnings.end(), parameters_.warnings.begin(),
                                 parameters_.warnings.end());
    if (parameters_.acquisitions > 1 && !settings.source.acquisition) {
      acquisition_.notes.push_back(fmt::format(
          "this is the first of {} acquisitions; --acquisition picks another", parameters_.acquisitions));
    }
  }

  ~BpSource() override { closing_ = true; }

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return captures_.size() * parameters_.ensembles; }

  void read(std::size_t frame, std::span<std::byte> destination) override {
    require_frame(frame);
    const std::size_t capture = frame / parameters_.ensembles;
    naming(captures_[capture], [&] {
      require_unchanged(captures_[capture], stamps_[capture]);
      if (capture != open_index_) {
        open_ = std::make_unique<BpCapture>(captures_[capture], parameters_);
        open_index_ = capture;
        batch_.clear();
      }
      if (open_->has_checksum) verified_.try_emplace(capture, false);
      read_ensemble(frame % parameters_.ensembles, destination);
    });
  }

  bool verify(std::chrono::milliseconds patience) override {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (;;) {
      if (check_.valid()) {
        if (check_.wait_until(deadline) != std::future_status::ready) return false;
        verified_[check_.get()] = true;
      }
      const auto next = std::ranges::find_if(verified_, [](const auto& entry) { return !entry.second; });
      if (next == verified_.end()) return true;
      start_check(next->first);
    }
  }

 private:
  void start_check(std::size_t capture) {
    check_ = std::async(std::launch::async, [this, capture] {
      naming(captures_[capture],
             [&] { read_to_checksum(*BpCapture(captures_[capture], parameters_).data, closing_); });
      return capture;
    });
  }

  void read_bytes(std::uint64_t offset, std::span<std::byte> out) {
    open_->data->read(open_->start + offset, out);
    if (open_->has_checksum && offset + out.size() == open_->data->size()) verified_[open_index_] = true;
  }

  void gather(std::size_t first_ensemble, std::span<std::byte> out) {
    const RawLayout& raw = acquisition_.raw;
    for (const bp::Run& run :
         bp::trace_runs(*parameters_.places, raw, first_ensemble, out.size() / raw.frame_bytes()))
      read_bytes(run.from, out.subspan(run.to, run.bytes));
  }

  void read_ensemble(std::size_t ensemble, std::span<std::byte> out) {
    if (!parameters_.places)
      return read_bytes((ensemble * parameters_.acquisitions + index_) * out.size(), out);
    if (!parameters_.compressed || !parameters_.places->mixes_ensembles) return gather(ensemble, out);
    // A zstd stream can only go back by starting again, so each pass over it serves many frames.
    if (ensemble < batch_first_ || (ensemble - batch_first_) * out.size() >= batch_.size()) {
      const RawLayout& raw = acquisition_.raw;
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

  std::size_t index_;
  bp::Parameters parameters_;
  Acquisition acquisition_;
  std::vector<std::filesystem::path> captures_;
  std::vector<FileStamp> stamps_;
  std::unique_ptr<BpCapture> open_;
  std::size_t open_index_ = 0;
  std::vector<std::byte> batch_;
  std::size_t batch_first_ = 0;
  std::map<std::size_t, bool> verified_;  ///< Of each capture that was read and has a checksum.
  std::atomic<bool> closing_ = false;
  std::shared_future<std::size_t> check_;  ///< Last, so that it ends before what it uses.
};

}  // namespace

bool is_bp(std::span<const std::byte> first_bytes) {
  return first_bytes.size() >= sizeof bp::magic &&
         std::memcmp(first_bytes.data(), &bp::magic, sizeof bp::magic) == 0;
}

std::unique_ptr<Source> open_bp(const std::filesystem::path& path, const Settings& settings) {
  return std::make_unique<BpSource>(path, settings);
}

}  // namespace glbeam::io
