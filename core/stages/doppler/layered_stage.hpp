#pragma once

#include "core/stages/doppler/ensemble.hpp"
#include "core/stages/doppler/singular_values.hpp"

namespace glbeam {

/// A stage that correlates ensembles which were beamformed from the same frames by different recipes.
class LayeredStage : public Stage {
 public:
  using Stage::Stage;

  void adjust(Job& job) override;
  bool configure(const Job& job) override;
  void forget() override { done_.reset(); }
  [[nodiscard]] ImageShape shape() const override { return fields().front().shape; }
  void plan(const Request& request) override { ensemble_plan(request); }
  bool run(const Request& request, const Sink& sink, const Progress& progress) override;
  void report(Report& report) override;

 protected:
  /// Throws an InputError if the job does not suit it.
  virtual void prepare_layers() = 0;
  [[nodiscard]] virtual int layer_count() const = 0;
  [[nodiscard]] virtual std::vector<BufferSpec> own_buffers() const { return {}; }
  [[nodiscard]] virtual std::vector<Field> fields() const = 0;
  virtual bool compute(std::size_t first_frame, const Progress& progress) = 0;

  /// Beamforms an ensemble by each of `layers`, finds the filters of the first `filters` of those, and runs
  /// the steps that `add` plans for each page. Its second argument has each filter, as an operand on its own
  /// layer.
  bool correlate(std::vector<Recipe> layers, int filters, std::size_t first_frame,
                 const std::function<void(PageSteps&, const Page&, const std::vector<Operand>&)>& add,
                 const Progress& progress);
  /// Into `ensemble_echo`, by the job's own recipe.
  bool beamform_frame(std::size_t frame, const Progress& progress);

  Job job_;
  DopplerRecipe recipe_;

 private:
  EnsemblePlan ensemble_plan(const Request& request);

  std::unique_ptr<Ensemble> ensemble_;
  std::optional<std::size_t> done_;  ///< The image that the buffers hold.
  SingularValues singular_;
  bool has_singular_values_ = false;  ///< Of the image that is being made.
};

}  // namespace glbeam
