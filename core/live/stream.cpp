#include "core/live/stream.hpp"

#include <algorithm>
#include <atomic>
#include <climits>

#include "core/live/stream_setup.hpp"
#include "core/model/parallel.hpp"
#include "core/stages/beamform/stage.hpp"
#include "core/stages/doppler/recipe.hpp"

namespace glbeam::live {
namespace {

constexpr std::size_t most_untold_warnings = 100;

}  // namespace

/// Endless, but only the frames of the latest push, and those that later images need, can be read.
class Stream::KeptFrames : public FrameSource {
 public:
  explicit KeptFrames(std::shared_ptr<const Setup> setup) : setup_(std::move(setup)) {}

  [[nodiscard]] const Acquisition& acquisition() const override { return setup_->acquisition; }
  [[nodiscard]] std::size_t frame_count() const override { return endless_frames; }
  void read_frame(std::size_t frame, std::span<std::byte> destination) override {
    if (frame >= first_pushed_) return setup_->reader->read(frame - first_pushed_, destination);
    parallel_copy(kept_.at(kept_.size() - (first_pushed_ - frame)), destination);
  }

  [[nodiscard]] std::size_t end() const { return end_; }

  Span add(std::span<const std::byte> arrays, std::size_t frames) {
    setup_->reader->hold(arrays);
    end_ = first_pushed_ + frames;
    return {first_pushed_, end_};
  }

  /// The client may then have its memory back.
  void keep_from(std::size_t first) {
    while (!kept_.empty() && first_pushed_ - kept_.size() < first) kept_.pop_front();
    for (std::size_t frame = std::max(first, first_pushed_); frame < end_; ++frame)
      setup_->reader->read(frame - first_pushed_, kept_.emplace_back(acquisition().raw.frame_bytes()));
    first_pushed_ = end_;
    setup_->reader->hold({});
  }

 private:
  std::shared_ptr<const Setup> setup_;
  std::deque<std::vector<std::byte>> kept_;  ///< They end where the pushed ones begin.
  std::size_t first_pushed_ = 0;
  std::size_t end_ = 0;
};

Source& Stream::frames() const { return *frames_; }

int Stream::next_run() {
  static std::atomic<unsigned> runs = 0;
  return -1 - static_cast<int>(runs++ % INT_MAX);
}

void Stream::forget() {
  gather_faults(true);
  frames_.reset();
  unread_.clear();
  images_done_ = frames_taken_ = 0;
}

void Stream::restart() {
  forget();
  run_ = next_run();
}

void Stream::configure(const std::shared_ptr<const Setup>& setup, std::size_t pushed_frames) {
  if (std::exchange(asked_, setup) != setup) {
    forget();
    in_use_ = setup;
  }
  if (frames_ && pipeline_.selection().gathered) return;  // Another ensemble would start the map again.
  if (uses_ensembles(setup->settings) && !setup->settings.doppler.ensemble) {
    if (pushed_frames < 2)
      throw InputError("a push of one frame is no ensemble; set ensemble, or push more at once");
    const auto ensemble = static_cast<int>(select_frames(setup->settings, pushed_frames).frames_per_image);
    if (in_use_->settings.doppler.ensemble != ensemble) {
      Setup derived = *setup;
      Settings chosen = *setup->chosen;
      derived.settings.doppler.ensemble = chosen.doppler.ensemble = ensemble;
      derived.chosen = std::make_shared<Settings>(chosen);
      in_use_ = std::make_shared<Setup>(std::move(derived));
      gather_faults(true);
      frames_.reset();
    }
  }
  if (frames_) return;
  const auto frames = std::make_shared<KeptFrames>(in_use_);
  Settings settings = in_use_->settings;
  settings.source.frames = Span{0, endless_frames - select_frames(settings, endless_frames).left_over()};
  pipeline_.configure(frames, settings);
  pipeline_.executor().time_passes(true);
  frames_ = frames;
  groups_done_ = 0;
  frames_before_ = frames_taken_;
}

Span Stream::take(const std::shared_ptr<const Setup>& setup, std::span<const std::byte> arrays) {
  const std::size_t count = arrays.size() / setup->reader->array_bytes() * setup->reader->frames_per_array();
  configure(setup, count);
  frames_taken_ += count;
  latest_push_ = count;
  return frames_->add(arrays, count);
}

void Stream::drop_old_images() {
  const std::size_t most =
      std::min<std::size_t>(most_unread_bytes_ / shape_.bytes(), BeamformerMaxBacklogFrames);
  while (unread_.size() > most) unread_.pop_front();
}

bool Stream::compute(Newest& newest, const Progress& progress) try {
  const FrameSelection selection = pipeline_.selection();
  const std::size_t groups = selection.groups_within(frames_->end());
  const std::size_t first = groups_done_ * selection.images_per_group;
  std::size_t count = (groups - groups_done_) * selection.images_per_group;
  if (selection.gathered) count = std::min<std::size_t>(count, 1);  // The map so far.
  if (count > 0 && !pipeline_.prepare(progress)) return false;      // A search may change the grid.
  newest.shape = shape_ = pipeline_.shape();
  if (count > 0) drop_old_images();
  // One image stays on the GPU, so that a client which never reads does not wait for it.
  if (count == 1) {
    const std::optional<PipelineImage> image =
        selection.gathered ? pipeline_.compute(0, progress, run_, Span{groups_done_, groups})
                           : pipeline_.compute(first, progress);
    if (!image) return false;
    unread_.push_back({.place = history_.next_place()});
    newest.image = history_.add(*image, true, client_);
  } else {
    const auto download = [&](std::size_t /*index*/, const PipelineImage& image) {
      unread_.push_back({.values = std::vector<std::byte>(image.shape.bytes())});
      image.values.read(unread_.back().values);
    };
    if (!pipeline_.compute_series(count, download, progress, first)) return false;
  }
  images_done_ += count;
  groups_done_ = groups;
  frames_->keep_from(groups * selection.step);
  return true;
} catch (...) {
  restart();
  throw;
}

ImagesHeader Stream::read(std::span<std::byte> out) {
  // Only the newest that follow on from each other, so that the first one's number tells all.
  const auto is_gone = [&](const Unread& image) {
    return image.values.empty() && !history_.holds(image.place);
  };
  unread_.erase(unread_.begin(), std::ranges::find_if(unread_.rbegin(), unread_.rend(), is_gone).base());
  const auto [x, y, z] = shape_.grid.counts;
  const ImagesHeader header{unread_.size(),
                            images_done_ - unread_.size(),
                            static_cast<std::uint64_t>(z),
                            static_cast<std::uint64_t>(y),
                            static_cast<std::uint64_t>(x),
                            shape_.parts()};
  for (; !unread_.empty(); unread_.pop_front(), out = out.subspan(shape_.bytes())) {
    if (const Unread& image = unread_.front(); image.values.empty()) {
      history_.copy(image.place, out);
    } else {
      parallel_copy(image.values, out.first(image.values.size()));
    }
  }
  return header;
}

void Stream::gather_faults(bool wait) {
  if (!frames_) return;
  // A frame is blank only if each slab of its ensemble is, so those are judged together.
  for (FrameCheck check : pipeline_.beamformer().checker().take(wait || uses_ensembles(in_use_->settings))) {
    check.frame += frames_before_;
    faults_.add(check);
  }
  const auto now = std::chrono::steady_clock::now();
  if (!wait && now < next_warning_) return;
  for (const std::string& warning : std::exchange(faults_, {}).warnings()) {
    if (untold_warnings_.size() < most_untold_warnings) untold_warnings_.push_back(warning);
    unlogged_warnings_.push_back(fmt::format("client {}, {}", client_, warning));
    next_warning_ = now + std::chrono::seconds(1);
  }
}

std::vector<std::string> Stream::take_warnings() {
  gather_faults(false);
  return std::exchange(unlogged_warnings_, {});
}

bool Stream::owes_warnings() const {
  return !faults_.empty() || (frames_ && pipeline_.beamformer().checker().has_pending());
}

std::vector<std::string> Stream::take_notes(const Setup& setup) {
  gather_faults(true);
  Report report = frames_ ? pipeline_.report() : Report();
  if (frames_ && latest_push_ > 1) {
    FrameSelection so_far = pipeline_.selection();
    so_far.frame_count = frames_->end();
    if (const std::size_t left = groups_done_ > 0 ? so_far.left_over() : so_far.frame_count; left > 0)
      report.notes.push_back(fmt::format("no image has the last {} of the frames, which await more", left));
  }
  std::vector<std::string> lines;
  const auto tell = [&](const std::vector<std::string>& texts, std::string_view kind) {
    for (const std::string& text : texts) {
      if (told_notes_.insert(text).second) lines.push_back(fmt::format("{}: {}", kind, text));
    }
  };
  tell(setup.acquisition.notes, "note");
  tell(report.notes, "note");
  tell(setup.acquisition.warnings, "warning");
  tell(report.warnings, "warning");
  for (const std::string& warning : std::exchange(untold_warnings_, {}))
    lines.push_back("warning: " + warning);
  return lines;
}

Settings Stream::resolved_settings(const std::shared_ptr<const Setup>& setup) const {
  const bool has_run = setup == asked_ && frames_;
  Settings resolved = has_run ? pipeline_.resolved_settings()
                              : glbeam::resolved_settings(setup->acquisition, setup->settings,
                                                          select_frames(setup->settings, endless_frames));
  resolved.source = setup->settings.source;
  if (const DopplerSettings& stated = setup->settings.doppler; !has_run && !stated.ensemble) {
    // The push will tell.
    resolved.doppler.ensemble.reset();
    resolved.doppler.ensemble_step = stated.ensemble_step;
    resolved.doppler.clutter_cutoff = stated.clutter_cutoff;
  }
  return resolved;
}

}  // namespace glbeam::live
