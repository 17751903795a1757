#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/source.hpp"
#include "core/schemes/row_column.hpp"

namespace glbeam::simulate {

/// `small` shows within seconds on a software renderer, and is what every headless run uses.
enum class DemoSize { small, large };

struct DemoInfo {
  std::string_view name;
  std::string_view description;
  std::vector<int> transmit_counts;  ///< What it can fire, in ascending order.
};

/// The first is the default.
const std::vector<DemoInfo>& demos();

/// A loop of gently moving frames. Throws an InputError for an unknown name or a count that it cannot fire.
std::unique_ptr<Source> open_demo(std::string_view name, std::optional<int> transmits = std::nullopt,
                                  DemoSize size = DemoSize::small);

/// The same demo as a `.bp` file describes it; nothing if its probe is not one that the format can hold.
std::optional<RowColumn> demo_row_column(std::string_view name, std::optional<int> transmits = std::nullopt,
                                         DemoSize size = DemoSize::small);

}  // namespace glbeam::simulate
