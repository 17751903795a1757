#include "core/stages/doppler/ensemble.hpp"

#include <algorithm>

namespace glbeam {

Ensemble::Ensemble(Executor& executor, Stage& input, EnsemblePlan plan)
    : executor_(executor), input_(input), plan_(std::move(plan)), buffers_(executor) {
  buffers_.assign(ensemble_buffers(plan_));
  executor_.run({Clear{page_peaks}});
}

Request Ensemble::frames_request(const EnsemblePlan& plan) {
  // A clutter filter would take a difference in rounding for flow.
  return {.region = plan.slabs.front(),
          .count = static_cast<std::size_t>(plan.frames),
          .memory_bytes = plan.input_bytes,
          .rounded_alike = true};
}

std::optional<std::vector<Page>> Ensemble::load(std::size_t slab, std::size_t first,
                                                const Progress& progress) {
  for (const std::optional<Held>& held : {latest_, earlier_}) {
    if (held && held->slab == slab && held->first_frame == first)
      return pages_of(plan_, slab, held->first_row);
  }
  const std::optional<Held> before = std::exchange(latest_, std::nullopt);
  earlier_.reset();

  const bool follows = before && before->slab == slab && before->first_frame < first;
  const int fresh = follows
                        ? static_cast<int>(std::min<std::size_t>(first - before->first_frame, plan_.frames))
                        : plan_.frames;
  const bool spares_before = follows && plan_.frames + fresh <= plan_.rows;
  const int first_row = follows ? (before->first_row + fresh) % plan_.rows : 0;
  if (fresh == plan_.frames && !spares_before) executor_.run({Clear{page_peaks}});

  Request request = frames_request(plan_);
  request.region = plan_.slabs[slab];
  request.first = first + plan_.frames - fresh;
  request.count = fresh;
  for (int layer = 0; layer < plan_.layers; ++layer) {
    const auto store = [&](const Batch& batch) {
      PageSteps stores(plan_, executor_.limits());
      const int row = (first_row + static_cast<int>(batch.first - first)) % plan_.rows;
      for (const Page& page : pages_of(plan_, slab, row)) stores.store(page, batch, layer);
      return executor_.run(stores.steps);
    };
    if (!layers_.empty()) request.trial = &layers_.at(layer);
    if (!input_.run(request, store, part_of(progress, layer, plan_.layers))) return std::nullopt;
  }
  latest_ = {slab, first, first_row};
  if (spares_before) earlier_ = before;
  return pages_of(plan_, slab, first_row);
}

bool Ensemble::for_each_slab(std::size_t first, const SlabWork& work, const Progress& progress) {
  const std::size_t slabs = plan_.slabs.size();
  for (std::size_t slab = 0; slab < slabs; ++slab) {
    const Progress part = part_of(progress, static_cast<double>(slab), static_cast<double>(slabs));
    if (slab > 0 && part && !part(0)) return false;
    // Beamforming is most of the work.
    const auto pages = load(slab, first, part_of(part, 0, 1.25));
    if (!pages || !work(*pages, part_of(part, 4, 5))) return false;
  }
  return true;
}

bool Ensemble::run_on_pages(std::size_t first, const std::function<void(PageSteps&, const Page&)>& add,
                            const Progress& progress) {
  const auto work = [&](const std::vector<Page>& pages, const Progress& part) {
    PageSteps planned(plan_, executor_.limits());
    for (const Page& page : pages) add(planned, page);
    return executor_.run(planned.steps, part);
  };
  return for_each_slab(first, work, progress);
}

}  // namespace glbeam
