#include "core/render/scene.hpp"

#include "core/render/sector_frame.hpp"

namespace glbeam::render {

std::optional<Vec3> Scene::index_at(const Vec3& point) const {
  const GridFrame frame(box());
  if (!frame.contains(point)) return std::nullopt;
  if (!sector) return frame.index(point);
  const SectorFrame within(*sector);
  const Vec3 foot = frame.world(frame.index(point));
  if (!within.contains(foot)) return std::nullopt;
  return is_scanned() ? within.index(foot) : frame.index(point);
}

}  // namespace glbeam::render
