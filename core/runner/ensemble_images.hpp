#pragma once

#include "core/engine/ensemble.hpp"
#include "core/model/doppler.hpp"
#include "core/plan/clutter_basis.hpp"
#include "core/runner/frame_beamformer.hpp"
#include "core/runner/pipeline_image.hpp"

namespace glbeam {

/// The images of one source's ensembles, for one recipe. It keeps the latest ensemble and its singular
/// vectors, so another cut-off, filter or mode beamforms nothing, and an overlapping ensemble only its new
/// frames.
class EnsembleImages {
 public:
  struct Request {
    DopplerRecipe recipe;
    std::size_t first_frame = 0;
    std::size_t frame = 0;  ///< For B-mode, which frame of the ensemble.
    /// Of the ensemble that will be asked for next. It is beamformed while this one's eigenproblem is solved.
    std::optional<std::size_t> next_first_frame;
    bool cutoff_may_change = false;
  };

  EnsembleImages(gl::Programs& programs, FrameBeamformer& beamformer, EnsemblePlan plan)
      : beamformer_(beamformer), ensemble_(programs, beamformer.engine().limits(), std::move(plan)) {}

  /// Valid until the next call; nothing if cancelled.
  std::optional<PipelineImage> compute(const Request& request, const Progress& progress);
  void forget_frames();

  [[nodiscard]] Ensemble& ensemble() { return ensemble_; }
  /// Of the latest image's ensemble; none unless its filter was the SVD.
  [[nodiscard]] const std::vector<double>& singular_values() const { return basis().singular_values; }

 private:
  struct Held {
    Ensemble::Place place;
    std::size_t first_frame = 0;
  };
  /// Filtered frames in host memory.
  struct Staged {
    DopplerRecipe recipe;
    std::size_t first_frame = 0;
    std::size_t frame = 0;
    std::vector<std::vector<std::byte>> images;
  };
  using TileWork = std::function<bool(const Ensemble::Place&, const Progress&)>;

  [[nodiscard]] const ClutterBasis& basis() const {
    return filter_ == ClutterFilter::svd ? singular_ : polynomials_;
  }
  std::optional<Ensemble::Place> load(std::size_t tile, std::size_t first_frame, const Progress& progress);
  bool for_each_tile(std::size_t first_frame, const TileWork& work, const Progress& progress);
  bool find_singular_basis(const Request& request, const Progress& progress);
  bool filter_frame(const Request& request, const Progress& progress);
  bool stage_frames(const Request& request, const Progress& progress);

  FrameBeamformer& beamformer_;
  Ensemble ensemble_;
  std::optional<Held> latest_;
  std::optional<Held> earlier_;  ///< While the ring has room for both.
  ClutterFilter filter_ = ClutterFilter::none;
  ClutterBasis polynomials_;
  ClutterBasis singular_;
  std::optional<std::size_t> singular_first_frame_;
  Staged staged_;
};

}  // namespace glbeam
