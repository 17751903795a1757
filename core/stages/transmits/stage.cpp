#include "core/stages/transmits/stage.hpp"

#include "core/model/error.hpp"
#include "core/schemes/trace_selection.hpp"
#include "core/stages/beamform/stage.hpp"

namespace glbeam {

void TransmitsStage::adjust(Job& job) {
  if (job.settings.beamform.average > 1 || uses_ensembles(job.settings)) {
    throw InputError("per_transmit cannot go with {}; choose one transmit with transmit_list",
                     uses_ensembles(job.settings) ? "an ensemble" : "average");
  }
  require_direct_sum(job, "per_transmit needs each transmit apart");
  job.selection.images_per_group = used_events(job.recipe.groups).size();
}

bool TransmitsStage::configure(const Job& job) {
  recipe_ = job.recipe;
  events_ = used_events(recipe_.groups);
  return false;
}

Request TransmitsStage::input_request(const Request& request, std::size_t image, Recipe& recipe) const {
  recipe = recipe_;
  recipe.groups = keep_events(recipe_.groups, {events_[image % events_.size()]});
  Request one = request;
  one.first = image / events_.size();
  one.count = 1;
  one.trial = &recipe;
  return one;
}

void TransmitsStage::plan(const Request& request) {
  Recipe recipe;
  input_->plan(input_request(request, request.first, recipe));
}

bool TransmitsStage::run(const Request& request, const Sink& sink, const Progress& progress) {
  for (std::size_t done = 0; done < request.count; ++done) {
    const std::size_t image = request.first + done;
    const Progress part = part_of(progress, static_cast<double>(done), static_cast<double>(request.count));
    const auto renumber = [&](const Batch& batch) { return sink({image, batch.fields}); };
    Recipe recipe;
    if ((done > 0 && part && !part(0)) || !input_->run(input_request(request, image, recipe), renumber, part))
      return false;
  }
  return true;
}

}  // namespace glbeam
