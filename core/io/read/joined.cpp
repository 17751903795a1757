#include "core/io/read/joined.hpp"

#include <algorithm>
#include <deque>
#include <thread>
#include <tuple>
#include <utility>

#include "core/io/container/limits.hpp"
#include "core/io/container/unverified.hpp"
#include "core/model/parallel.hpp"
#include "core/os/process.hpp"

namespace glbeam::io {
namespace {

class OpenPart {
 public:
  OpenPart(std::size_t index, std::unique_ptr<Source> source) : index_(index), source_(std::move(source)) {}

  [[nodiscard]] std::size_t index() const { return index_; }

  /// Waits until nothing else uses it.
  const std::shared_ptr<Source>& source() {
    if (unpacker_.joinable()) unpacker_.join();
    return source_;
  }

  void unpack_in_background() {
    const std::size_t bytes = source_->acquisition().raw.frame_bytes();
    frames_ =
        std::make_unique_for_overwrite<std::byte[]>(source_->frame_count() * bytes);  // NOLINT(*-c-arrays)
    unpacker_ = std::jthread([this, bytes](const std::stop_token& stop) {
      const std::size_t step = std::max<std::size_t>((16 << 20) / bytes, 1);
      try {
        while (unpacked_ < source_->frame_count() && !stop.stop_requested()) {
          const std::size_t count = std::min(step, source_->frame_count() - unpacked_);
          source_->read(unpacked_, {&frames_[unpacked_ * bytes], count * bytes});
          unpacked_ += count;
        }
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a read of those frames tells it.
      }
    });
  }

  void read(std::size_t first, std::span<std::byte> destination) {
    const std::size_t bytes = source()->acquisition().raw.frame_bytes();
    if (first * bytes + destination.size() > unpacked_ * bytes) return source_->read(first, destination);
    parallel_copy({&frames_[first * bytes], destination.size()}, destination);
  }

 private:
  std::size_t index_;
  std::shared_ptr<Source> source_;
  std::unique_ptr<std::byte[]> frames_;  // NOLINT(*-c-arrays): a vector would first fill it, on one core.
  std::size_t unpacked_ = 0;
  std::jthread unpacker_;
};

class JoinedSource : public Source {
 public:
  JoinedSource(Acquisition acquisition, Parts parts)
      : acquisition_(std::move(acquisition)),
        starts_(std::move(parts.starts)),
        open_(std::move(parts.open)),
        is_packed_(parts.first->is_packed()) {
    parts_.push_back(std::make_unique<OpenPart>(0, std::move(parts.first)));
  }
  ~JoinedSource() override { abandon_if_forked(); }

  [[nodiscard]] const Acquisition& acquisition() const override { return acquisition_; }
  [[nodiscard]] std::size_t frame_count() const override { return starts_.back(); }
  [[nodiscard]] bool is_packed() const override { return is_packed_; }

  void read(std::size_t first, std::span<std::byte> destination) override {
    abandon_if_forked();
    const std::size_t bytes = acquisition_.raw.frame_bytes();
    for (const std::size_t end = first + frames_in(first, destination); first < end;) {
      const std::size_t index = std::ranges::upper_bound(starts_, first) - starts_.begin() - 1;
      if (index != parts_.front()->index()) move_to(index, first == read_until_);
      const std::size_t count = std::min(end, starts_[index + 1]) - first;
      any_read_ = true;
      parts_.front()->read(first - starts_[index], destination.first(count * bytes));
      destination = destination.subspan(count * bytes);
      read_until_ = first += count;
    }
  }

  bool verify(std::chrono::milliseconds patience) override {
    return left_behind_.verify(patience) && parts_.front()->source()->verify(patience);
  }

 private:
  // A forked process lacks the threads of the parts ahead, so it can neither use nor destroy those.
  void abandon_if_forked() {
    if (std::exchange(process_, os::process_id()) == os::process_id()) return;
    for (; parts_.size() > 1; parts_.pop_back()) std::ignore = parts_.back().release();
  }

  void move_to(std::size_t index, bool in_order) {
    const bool is_ahead = index > parts_.front()->index() && index <= parts_.back()->index();
    std::unique_ptr<OpenPart> opened = is_ahead ? nullptr : std::make_unique<OpenPart>(index, open_(index));
    const std::shared_ptr<Source> left = parts_.front()->source();
    if (any_read_ && !left->verify({})) left_behind_.add(left);
    std::erase_if(parts_, [&](const auto& part) { return !is_ahead || part->index() < index; });
    if (opened) parts_.push_back(std::move(opened));
    if (in_order && left->is_one_stream()) unpack_ahead();
  }

  void unpack_ahead() {
    for (std::size_t next = parts_.back()->index() + 1; next + 1 < starts_.size(); ++next) {
      const std::size_t frames = starts_[next + 1] - starts_[parts_.front()->index()];
      if (parts_.size() > core_count() || frames > limits::unpacked_bytes / acquisition_.raw.frame_bytes())
        return;
      try {
        std::unique_ptr<Source> source = open_(next);
        if (!source->is_one_stream()) return;
        parts_.emplace_back(std::make_unique<OpenPart>(next, std::move(source)))->unpack_in_background();
      } catch (const std::exception&) {
        return;  // If that part is reached, it fails again.
      }
    }
  }

  Acquisition acquisition_;
  std::vector<std::size_t> starts_;
  std::function<std::unique_ptr<Source>(std::size_t)> open_;
  bool is_packed_;
  std::deque<std::unique_ptr<OpenPart>> parts_;  ///< The one last read, and those that follow it.
  Unverified<Source> left_behind_;
  std::size_t read_until_ = 0;
  bool any_read_ = false;
  int process_ = os::process_id();
};

}  // namespace

std::unique_ptr<Source> joined(Acquisition acquisition, Parts parts) {
  return std::make_unique<JoinedSource>(std::move(acquisition), std::move(parts));
}

}  // namespace glbeam::io
