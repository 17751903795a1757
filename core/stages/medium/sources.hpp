// The points and lines whose travel times are needed, and which of them share a table.
#pragma once

#include <map>

#include "core/schemes/region.hpp"
#include "core/schemes/wave_sources.hpp"
#include "core/stages/beamform/records.hpp"
#include "generated/medium.hpp"

namespace glbeam {

class TableSources {
 public:
  /// Source r is receiver r of the records. Replaces their transmits by one for each layer.
  TableSources(const PlanRequest& request, Records& records);

  /// 1 if both ways have the same tables, and otherwise 2, in the order of `Times`.
  [[nodiscard]] int ways() const { return ways_; }
  [[nodiscard]] const Way& way(Times times) const;
  [[nodiscard]] int table_count(Times times) const {
    return static_cast<int>(tables_.at(index_of(times)).size());
  }
  /// One source for each of those tables.
  [[nodiscard]] const std::vector<SourceRecord>& tables(Times times) const {
    return tables_.at(index_of(times));
  }
  [[nodiscard]] const std::vector<SourceRecord>& records() const { return records_; }
  [[nodiscard]] const std::vector<FrontRecord>& fronts() const { return front_records_; }
  /// In metres, as the next.
  [[nodiscard]] const Extent& extent() const { return extent_; }
  /// The farthest that any voxel lies from any source, across `normal`.
  [[nodiscard]] double farthest_aside(const Vec3& normal) const;

 private:
  using Key = std::array<long long, 6>;

  [[nodiscard]] int index_of(Times times) const { return times == Times::back ? 0 : ways_ - 1; }
  int add(const Emitter& emitter, Times times);
  int add_front(const Front& front);
  void add_transmit(const Transmit& transmit, const WaveSources& waves, Records& records);

  const Recipe& recipe_;
  const TraceFormat& format_;
  const Refraction& refraction_;
  std::optional<Vec3> normal_;
  bool in_plane_;
  int ways_;
  std::vector<SourceRecord> records_;
  std::array<std::map<Key, int>, 2> numbers_;
  std::array<std::vector<SourceRecord>, 2> tables_;
  std::vector<Front> fronts_;
  std::vector<FrontRecord> front_records_;
  Extent extent_;
};

}  // namespace glbeam
