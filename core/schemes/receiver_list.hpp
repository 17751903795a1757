#pragma once

#include <map>

#include "core/model/acquisition.hpp"

namespace glbeam {

/// Whether each step between places that are sorted along one direction is much like the one before it. A
/// matrix's or a ring's zigzag.
bool is_row(const std::vector<Vec3>& places);

/// The receivers of some groups, with one entry for all that are in one place and face one way.
class ReceiverList {
 public:
  /// In the order of the probe's elements.
  explicit ReceiverList(const std::vector<Group>& groups);
  /// In their order along the probe. Throws an InputError, which says that `user` needs it, unless they form
  /// one row.
  static ReceiverList in_row(const std::vector<Group>& groups, std::string_view user);

  [[nodiscard]] const std::vector<Receiver>& receivers() const { return receivers_; }
  [[nodiscard]] int size() const { return static_cast<int>(receivers_.size()); }
  [[nodiscard]] int index_of(const Receiver& receiver) const { return indices_.at(key_of(receiver)); }

 private:
  using Key = std::array<double, 9>;

  static Key key_of(const Receiver& receiver);
  void renumber();

  std::vector<Receiver> receivers_;
  std::map<Key, int> indices_;
};

}  // namespace glbeam
