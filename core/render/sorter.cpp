#include "core/render/sorter.hpp"

#include <glad/gl.h>

#include <cstddef>

#include "generated/radix.hpp"

namespace glbeam::render {

Sorter::Sorter(const Device& device, std::size_t capacity)
    : device_(device),
      count_("sort count", sizeof(unsigned)),
      queues_("sort queues", (sort_digits + 1) * sizeof(SortQueue)) {
  const std::size_t segments = capacity / sort_run + 1;
  for (int parity = 0; parity < 2; ++parity) {
    items_[parity] = gl::Buffer("sort items", capacity * sizeof(glm::uvec2));
    segments_[parity] = gl::Buffer("sort segments", segments * sizeof(glm::ivec2));
    tiles_[parity] = gl::Buffer("sort tiles", (segments + capacity / sort_tile) * sizeof(glm::ivec4));
  }
  // Two neighbouring ranges together are longer than a run, and each segment may leave one over.
  runs_ = gl::Buffer("sort runs", 3 * segments * sizeof(glm::ivec2));
  histograms_ = gl::Buffer("sort histograms", segments * radix_bins * sizeof(unsigned));
}

template <class Shader>
void Sorter::bind_queue(int digit) const {
  queues_.view().bind(Shader::queues_binding);
  runs_.view().bind(Shader::runs_binding);
  segments_[digit % 2].view().bind(Shader::next_segments_binding);
  tiles_[digit % 2].view().bind(Shader::next_tiles_binding);
}

template <class Shader>
void Sorter::run_queued(const Shader& shader, int digit, std::size_t queue_member) const {
  device_.programs->use(shader, {.digit = digit});
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, queues_.view().name);
  glDispatchComputeIndirect(static_cast<GLintptr>(digit * sizeof(SortQueue) + queue_member));
  gl::barrier();
}

void Sorter::sort_runs_of(int digit) const {
  items_[0].view().bind(SortRunsShader::items_binding);
  items_[1].view().bind(SortRunsShader::spare_binding);
  runs_.view().bind(SortRunsShader::runs_binding);
  run_queued(SortRunsShader{}, digit, offsetof(SortQueue, runs));
}

void Sorter::pass_over_tiles(int digit, bool scatter) const {
  items_[digit % 2].view().bind(SortTilesShader::source_binding);
  items_[1 - digit % 2].view().bind(SortTilesShader::destination_binding);
  tiles_[digit % 2].view().bind(SortTilesShader::tiles_binding);
  histograms_.view().bind(SortTilesShader::histograms_binding);
  run_queued(SortTilesShader{scatter}, digit, offsetof(SortQueue, tiles));
}

void Sorter::split_segments(int digit) const {
  bind_queue<SortSplitShader>(digit + 1);
  segments_[digit % 2].view().bind(SortSplitShader::segments_binding);
  histograms_.view().bind(SortSplitShader::histograms_binding);
  run_queued(SortSplitShader{}, digit, offsetof(SortQueue, segments));
}

void Sorter::sort(unsigned keep) {
  bind_queue<SortStartShader>(0);
  count().bind(SortStartShader::item_count_binding);
  device_.run(SortStartShader{}, {.keep = keep}, {1, 1, 1});
  sort_runs_of(0);
  for (int digit = 0; digit < sort_digits; ++digit) {
    histograms_.view().clear();
    pass_over_tiles(digit, false);
    split_segments(digit);
    pass_over_tiles(digit, true);
    sort_runs_of(digit + 1);
  }
}

}  // namespace glbeam::render
