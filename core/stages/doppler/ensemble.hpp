#pragma once

#include "core/stages/doppler/passes.hpp"

namespace glbeam {

/// Keeps the frames of the latest ensemble on the GPU, so that an overlapping one needs only its new frames.
class Ensemble {
 public:
  using SlabWork = std::function<bool(const std::vector<Page>&, const Progress&)>;

  /// Allocates. The frames come from `input`.
  Ensemble(Executor& executor, Stage& input, EnsemblePlan plan);
  [[nodiscard]] const EnsemblePlan& plan() const { return plan_; }

  /// What `input` is asked for, to fill the first slab.
  static Request frames_request(const EnsemblePlan& plan);

  /// The pages of a slab, with the frames from `first` on. Nothing if cancelled.
  std::optional<std::vector<Page>> load(std::size_t slab, std::size_t first, const Progress& progress);
  /// False if cancelled.
  bool for_each_slab(std::size_t first, const SlabWork& work, const Progress& progress);
  /// Runs the steps that `add` plans for each page. False if cancelled.
  bool run_on_pages(std::size_t first, const std::function<void(PageSteps&, const Page&)>& add,
                    const Progress& progress);
  /// One recipe for each of the plan's layers, in place of the job's.
  void set_layers(std::vector<Recipe> layers) {
    layers_ = std::move(layers);
    forget();
  }
  void forget() { latest_ = earlier_ = std::nullopt; }

 private:
  struct Held {
    std::size_t slab = 0;
    std::size_t first_frame = 0;
    int first_row = 0;
  };

  Executor& executor_;
  Stage& input_;
  EnsemblePlan plan_;
  BufferSet buffers_;
  std::vector<Recipe> layers_;
  std::optional<Held> latest_;
  std::optional<Held> earlier_;  ///< While the ring has room for both.
};

}  // namespace glbeam
