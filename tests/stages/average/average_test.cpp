#include <gmock/gmock.h>

#include "core/graph/device_image.hpp"
#include "core/stages/average/stage.hpp"
#include "tests/support/gpu.hpp"

namespace glbeam::test {
namespace {

using testing::ElementsAre;

// Its image n is one voxel of n squared.
class Squares : public Stage {
 public:
  using Stage::Stage;

  bool configure(const Job& /*job*/) override { return false; }
  [[nodiscard]] ImageShape shape() const override { return {Grid{.origin = {0, 0, depth}}}; }
  void plan(const Request& /*request*/) override {}
  bool run(const Request& request, const Sink& sink, const Progress& /*progress*/) override {
    for (std::size_t index = request.first; index < request.first + request.count; ++index) {
      Graph graph;
      graph.append("square", std::vector{static_cast<float>(index * index), 0.0F});
      buffers_.assign(graph.buffers);
      given.push_back(index);
      sink({index, {{shape(), {"square"}}}});
    }
    return true;
  }

  double depth = 0;
  std::vector<std::size_t> given;
};

class Average : public testing::Test {
 protected:
  Average() { stage.configure({.settings = {.beamform = {.average = 2}}}); }

  float mean(std::size_t index, std::optional<int> stream = {}) {
    float value = 0;
    const auto keep = [&](const Batch& batch) {
      value = download({stage.shape(), executor.view(batch.image(0))}).values[0];
      return true;
    };
    stage.run({.first = index, .memory_bytes = 1000, .stream = stream}, keep, {});
    return value;
  }

  Executor executor{gpu().programs, gpu().limits()};
  Squares input{executor, nullptr};
  AverageStage stage{executor, &input};
};

TEST_F(Average, AsksOnlyForTheFramesThatItLacks) {
  EXPECT_THAT((std::array{mean(1), mean(2), mean(0)}), ElementsAre(2.5, 6.5, 0.5));
  stage.forget();
  EXPECT_EQ(mean(1), 2.5);
  EXPECT_THAT(input.given, ElementsAre(1, 2, 3, 0, 1, 1, 2));
}

TEST_F(Average, KeepsStreamsApartAndStartsAgainWithAnotherShape) {
  EXPECT_THAT((std::array{mean(1, 0), mean(2, 1), mean(3, 0), mean(4, 1), mean(5, 0)}),
              ElementsAre(1, 4, 5, 10, 17));
  stage.configure({.settings = {.beamform = {.average = 3}}});
  EXPECT_FLOAT_EQ(mean(6, 0), (9 + 25 + 36) / 3.0F);
  input.depth = 1;
  EXPECT_EQ(mean(7, 0), 49);
}

}  // namespace
}  // namespace glbeam::test
