#include "core/graph/batch_uploader.hpp"

#include <algorithm>

#include "core/gl/context.hpp"
#include "core/gl/error.hpp"

namespace glbeam {
namespace {

const BufferRange next_frames{"next raw frames"};

// One is usual, since overlapping ensembles begin with a longer batch. More mean that the series skips frames
// or goes over them again.
constexpr int most_misses = 2;

Worker::Around in_context_beside(const gl::HeadlessContext& first, std::atomic<bool>& is_refused) {
  return [&first, &is_refused](const std::function<void()>& run_jobs) {
    std::optional<gl::HeadlessContext> context;
    try {
      context.emplace(std::nullopt, false, &first);
    } catch (const gl::Error&) {
      is_refused = true;
    }
    run_jobs();
  };
}

}  // namespace

void BatchUploader::drop_second_buffer() {
  take_next({});
  second_buffer_.assign({});
  second_bytes_ = 0;
}

void BatchUploader::allow(std::size_t bytes) {
  allowed_bytes_ = bytes;
  if (second_bytes_ > bytes) drop_second_buffer();
}

void BatchUploader::release() {
  allow(0);
  uploader_.release();
}

void BatchUploader::end_series() {
  take_next({});
  series_end_ = 0;
  misses_ = 0;
}

bool BatchUploader::can_overlap() const {
  return gl::HeadlessContext::current() != nullptr && !context_is_refused_ &&
         executor_.view({buffer_}).size <= allowed_bytes_;
}

// Unpacking is slower than the bus anyway, and a miss would start a stream again.
bool BatchUploader::gains_by_overlap(const Source& source, const Frames& frames) const {
  const std::size_t least_bytes = executor_.limits().overlapped_series_bytes;
  return least_bytes > 0 && !source.is_packed() && misses_ < most_misses &&
         (second_context_ || (series_end_ - frames.first) * frames.stride >= least_bytes);
}

bool BatchUploader::reserve_second_buffer() {
  const std::size_t bytes = executor_.view({buffer_}).size;
  if (bytes == second_bytes_) return true;
  drop_second_buffer();
  try {
    second_buffer_.assign({{next_frames.buffer, bytes}});
  } catch (const gl::Error&) {
    allowed_bytes_ = 0;  // Other programs have the memory, and the series can do without.
    return false;
  }
  second_bytes_ = bytes;
  return true;
}

void BatchUploader::begin_next(Source& source, const Frames& frames, gl::Fence issued) {
  if (!second_context_)
    second_context_.emplace(in_context_beside(*gl::HeadlessContext::current(), context_is_refused_));
  std::stop_source unwanted;
  auto copy = [this, &source, frames, stop = unwanted.get_token(), destination = executor_.view(next_frames),
               issued = std::move(issued)] {
    if (context_is_refused_) throw gl::Error("there is no second context");
    issued.wait();
    uploader_.upload(source, frames.first, static_cast<int>(frames.count), destination, frames.stride, stop);
    gl::check("uploading frames");
    return gl::Fence::insert();
  };
  next_ = {frames, std::move(unwanted), second_context_->post(std::move(copy))};
}

std::optional<gl::Fence> BatchUploader::take_next(const Frames& wanted) {
  std::optional<Next> next = std::exchange(next_, std::nullopt);
  if (!next) return std::nullopt;
  if (next->frames != wanted) next->unwanted.request_stop();
  try {
    gl::Fence copied = next->copied.get();
    if (next->frames == wanted) return copied;
    copied.wait();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it recurs if the frames are needed.
  }
  ++misses_;
  return std::nullopt;
}

void BatchUploader::upload(Source& source, const Frames& frames, std::size_t next_count) {
  const std::size_t end = frames.first + frames.count;
  const bool has_next = end < series_end_;
  // It comes before the wait, since it also starts the passes that were issued.
  gl::Fence issued = has_next || next_ ? gl::Fence::insert() : gl::Fence();
  const gl::BufferView buffer = executor_.view({buffer_});
  const std::optional<gl::Fence> copied = take_next(buffer.size == second_bytes_ ? frames : Frames());
  bool overlaps = has_next && can_overlap() && gains_by_overlap(source, frames);
  if (has_next) uploader_.use_small_buffers(overlaps);

  if (copied) {
    executor_.swap_contents(buffer_, next_frames.buffer);
  } else {
    uploader_.upload(source, frames.first, static_cast<int>(frames.count), buffer, frames.stride);
    overlaps = overlaps && reserve_second_buffer();
    if (overlaps) issued = gl::Fence::insert();
  }
  if (overlaps)
    begin_next(source, {end, std::min(next_count, series_end_ - end), frames.stride}, std::move(issued));
  if (copied) copied->wait();
}

}  // namespace glbeam
