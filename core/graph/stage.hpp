// A pipeline is a list of stages. Each asks the one before it for the voxels and the images that it needs.
#pragma once

#include <any>
#include <memory>

#include "core/graph/executor.hpp"
#include "core/model/image.hpp"
#include "core/model/recipe.hpp"
#include "core/model/source.hpp"
#include "core/settings/frame_selection.hpp"

namespace glbeam {

/// What the stages plan from.
struct Job {
  std::shared_ptr<Source> source;
  Settings settings;
  Recipe recipe;
  FrameSelection selection;
  std::optional<Grid> grid;  ///< In place of that of the settings.

  [[nodiscard]] double center_frequency() const {
    return settings.beamform.center_frequency.value_or(source->acquisition().pulse.center_frequency);
  }
};

/// What delay-and-sum is to make of the receivers.
enum class Summing {
  as_set,
  plain,  ///< Without a user's stage on the channels.
  none    ///< It leaves the delayed channels; see `read_channels`.
};

/// Some of a stage's images, counted from the first that the job's frames give.
struct Request {
  VoxelBox region;
  std::size_t first = 0;
  std::size_t count = 1;
  std::size_t memory_bytes = 0;  ///< For that stage and those before it.
  /// Someone waits for this image and may next change a setting, so nothing is done in batches or ahead.
  bool interactive = false;
  /// The images will be compared with others, so all must be rounded alike, however many are asked for.
  bool rounded_alike = false;
  /// Set if earlier frames are gone, as a scanner's are. Those of each number follow on from each other.
  std::optional<int> stream;
  const Recipe* trial = nullptr;  ///< In place of the job's.
  Summing summing = Summing::as_set;
  /// For an image that gathers all groups of frames: the groups that can be read so far. It keeps those that
  /// it has, and goes without any that came before these.
  std::optional<Span> groups;
};

/// One named result on the GPU, laid out as an Image is.
struct Field {
  ImageShape shape;
  BufferRange values;
};

/// Successive images, valid until the sink returns or, for the last, until the stage runs again.
struct Batch {
  std::size_t first = 0;
  std::vector<Field> fields;  ///< Of the first image. The stage's own comes first.
  int count = 1;
  std::size_t stride = 0;  ///< In bytes. Several images always fit one storage block.

  [[nodiscard]] BufferRange image(int index) const {
    return fields.front().values.part(index * stride, fields.front().shape.bytes());
  }
};

/// False if it was cancelled.
using Sink = std::function<bool(const Batch&)>;

/// What the stages have to say beside their images.
struct Report {
  std::vector<std::string> notes;     ///< What was assumed.
  std::vector<std::string> warnings;  ///< Why images are probably wrong, with their frames.
  std::vector<std::any> details;      ///< Each of a type that its stage declares.

  /// Null if no stage gave one.
  template <class Detail>
  [[nodiscard]] const Detail* find() const {
    for (const std::any& detail : details) {
      if (const auto* found = std::any_cast<Detail>(&detail)) return found;
    }
    return nullptr;
  }
};

class Stage {
 public:
  /// `input` is the stage before it; the first has none.
  Stage(Executor& executor, Stage* input) : executor_(executor), input_(input), buffers_(executor) {}
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Called on all stages before any is configured.
  virtual void adjust(Job& /*job*/) {}
  /// True if its images change even though its input does not. Throws an InputError if the job does not suit
  /// it. The job stays until the next call.
  virtual bool configure(const Job& job) = 0;
  /// Its input has changed, so what it kept is of no use.
  virtual void forget() {}

  /// Of its own field, on the whole grid.
  [[nodiscard]] virtual ImageShape shape() const { return input_->shape(); }
  /// The memory in which it and those before it can give one image.
  [[nodiscard]] virtual std::size_t least_bytes() const { return input_->least_bytes(); }

  /// False while it has yet to find something out that it will `adjust` the job by.
  [[nodiscard]] virtual bool is_prepared() const { return true; }
  virtual bool prepare(const Request& /*request*/, const Progress& /*progress*/) { return true; }

  /// Plans and allocates as `run` would, here and before. Throws an InputError if that does not fit.
  virtual void plan(const Request& request) { input_->plan(request); }
  /// False if cancelled.
  virtual bool run(const Request& request, const Sink& sink, const Progress& progress) = 0;

  /// May wait for the GPU.
  virtual void report(Report& /*report*/) {}

 protected:
  Executor& executor_;
  Stage* input_;
  BufferSet buffers_;
};

}  // namespace glbeam
