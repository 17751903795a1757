#include "core/runner/gallery.hpp"

#include <algorithm>
#include <utility>

#include "core/gl/error.hpp"
#include "core/gl/fence.hpp"
#include "core/render/view_geometry.hpp"

namespace glbeam {
namespace {

constexpr int profile_points = 400;

/// A renderer moves any point onto its plane, so it takes the distance to tell whether it was there.
bool plane_holds(render::Renderer& plane, const Vec3& point) {
  const auto reading = plane.reading(point);
  if (!reading) return false;
  const Grid& grid = plane.shape().grid;
  const Vec3 normal = render::Plane::of(grid, {}, SlicePlane::xz).normal();
  return std::abs(glm::dot(point - grid.origin, normal)) < 1e-6;
}

bool nearly_same_grid(const Grid& a, const Grid& b) {
  double apart = glm::distance(a.origin, b.origin);
  for (std::size_t i = 0; i < a.edges.size(); ++i) apart += glm::distance(a.edges.at(i), b.edges.at(i));
  return a.counts == b.counts && apart < 1e-12;
}

}  // namespace

Gallery::Gallery(gl::Programs& programs, const DeviceLimits& limits) : programs_(programs), limits_(limits) {}

void Gallery::set_image(PlaneTag tag, std::shared_ptr<const ImageOrigin> origin, const Fill& fill) {
  std::optional<Shelf>& shelf = shelves_.at(static_cast<std::size_t>(tag));
  if (!shelf) shelf = Shelf{render::Renderer(programs_, limits_)};
  const ImageShape before = shelf->renderer.has_image() ? shelf->renderer.shape() : ImageShape{};
  fill(shelf->renderer);
  if (shelf->renderer.shape() != before) shelf->levels = shelf->crosshair = std::nullopt;
  shelf->origin = std::move(origin);
  shelf->version = ++versions_;
  newest_ = tag;
  outdated_ = true;
}

void Gallery::freeze(ImageChoice image) {
  Shelf* shelf = shelf_of(image);
  if (shelf == nullptr || image.frozen) return;
  resolved(*shelf, slots_.empty() ? DisplaySettings() : slots_.front().request.display);
  frozen_ = Shelf{shelf->renderer.frozen(), shelf->origin, shelf->levels, shelf->crosshair, ++versions_};
  outdated_ = true;
}

void Gallery::refresh_levels() {
  for (std::optional<Shelf>& shelf : shelves_) {
    if (shelf) shelf->levels.reset();
  }
  outdated_ = true;
}

void Gallery::refresh_crosshair() {
  for (std::optional<Shelf>& shelf : shelves_) {
    if (shelf) shelf->crosshair.reset();
  }
}

void Gallery::shaders_changed() {
  if (frozen_) frozen_->origin.reset();
  for (Slot& slot : slots_) slot.drawn_version = 0;
  outdated_ = true;
}

bool Gallery::set_views(const std::vector<ViewRequest>& views) {
  bool moved = false;
  outdated_ = outdated_ || views.size() != slots_.size();
  slots_.resize(views.size());
  for (std::size_t view = 0; view < views.size(); ++view) {
    ViewRequest& request = slots_[view].request;
    if (request == views[view]) continue;
    moved = moved || request.display != views[view].display || request.size != views[view].size;
    request = views[view];
    outdated_ = true;
  }
  return moved;
}

Gallery::Shelf* Gallery::shelf_of(ImageChoice image) {
  std::optional<Shelf>& shelf =
      image.frozen ? frozen_ : shelves_.at(static_cast<std::size_t>(image.tag.value_or(newest_)));
  return shelf && shelf->renderer.has_image() ? &*shelf : nullptr;
}

render::Renderer* Gallery::renderer_of(ImageChoice image) {
  Shelf* shelf = shelf_of(image);
  return shelf != nullptr ? &shelf->renderer : nullptr;
}

bool Gallery::holds_volume() const {
  return std::any_of(shelves_.begin(), shelves_.end(), [](const std::optional<Shelf>& shelf) {
    return shelf && shelf->renderer.has_image() && shelf->renderer.shape().grid.dimensions() == 3;
  });
}

DisplaySettings Gallery::resolved(Shelf& shelf, DisplaySettings display) {
  // An image that is all zero has no white level to hand on.
  if (!shelf.levels || !shelf.levels->white_level)
    shelf.levels = shelf.renderer.resolved({.depth_gain = display.depth_gain});
  if (!shelf.crosshair) shelf.crosshair = shelf.levels;
  for (const auto level :
       {&DisplaySettings::white_level, &DisplaySettings::velocity_range, &DisplaySettings::flow_level}) {
    if (!(display.*level)) display.*level = (*shelf.levels).*level;
  }
  for (const auto axis : {&DisplaySettings::slice_x, &DisplaySettings::slice_y, &DisplaySettings::slice_z}) {
    if (!(display.*axis)) display.*axis = (*shelf.crosshair).*axis;
  }
  return display;
}

std::optional<Gallery::Detail> Gallery::wanted_detail(std::size_t view) {
  const ViewRequest& request = slots_[view].request;
  Shelf* shelf = shelf_of(request.image);
  if (shelf == nullptr || !shelf->origin || request.display.zoom <= 1) return std::nullopt;
  const Grid& grid = shelf->renderer.shape().grid;
  if (render::projection_of(grid, request.display) != render::Projection::slice) return std::nullopt;
  const auto visible =
      render::Slice(grid, resolved(*shelf, request.display), request.size).visible_grid(grid);
  if (!visible || visible->dimensions() < 2) return std::nullopt;
  // Moving the crosshair within a slice leaves its region as it was, but for rounding.
  const std::optional<Detail>& present = slots_[view].detail;
  return Detail{view, shelf->origin,
                present && nearly_same_grid(present->grid, *visible) ? present->grid : *visible};
}

std::vector<Gallery::Detail> Gallery::missing_details() {
  std::vector<Detail> missing;
  for (std::size_t view = 0; view < slots_.size(); ++view) {
    if (auto wanted = wanted_detail(view); wanted && wanted != slots_[view].detail)
      missing.push_back(*wanted);
  }
  return missing;
}

void Gallery::set_detail(const Detail& detail, const Fill& fill) {
  if (detail.view >= slots_.size()) return;
  Slot& slot = slots_[detail.view];
  slot.detail = detail;
  slot.drawn_version = 0;
  outdated_ = true;
  auto renderer = std::exchange(slot.detail_renderer, std::nullopt);
  if (!fill) return;
  if (!renderer) renderer.emplace(programs_, limits_);
  fill(*renderer);
  slot.detail_renderer = std::move(renderer);
}

std::vector<ViewPicture> Gallery::draw() {
  outdated_ = false;
  std::vector<ViewPicture> pictures;
  for (std::size_t view = 0; view < slots_.size(); ++view) {
    draw(view);
    pictures.push_back(slots_[view].picture);
  }
  gl::barrier();
  gl::Fence::insert().wait();
  gl::check("drawing the views");
  return pictures;
}

void Gallery::draw(std::size_t view) {
  Slot& slot = slots_[view];
  ViewPicture& picture = slot.picture;
  Shelf* shelf = shelf_of(slot.request.image);
  if (shelf == nullptr) {
    slot = Slot{slot.request, ViewPicture{slot.request}};
    return;
  }
  const DisplaySettings display = resolved(*shelf, slot.request.display);
  const bool new_image = std::exchange(slot.drawn_version, 0) != shelf->version;
  if (new_image || display != picture.display || slot.request.size != picture.request.size) {
    const bool detailed = slot.detail_renderer && slot.detail == wanted_detail(view);
    const std::shared_ptr<gl::Texture> texture = free_texture(slot);
    const ImageShape& shape = shelf->renderer.shape();
    (detailed ? *slot.detail_renderer : shelf->renderer).render(display, *texture, shape.grid);
    if (new_image || detailed != picture.detail.has_value()) picture = {};
    picture.texture = texture;
    picture.display = display;
    picture.shape = shape;
    picture.origin = shelf->origin;
    if (detailed) picture.detail = slot.detail_renderer->shape().grid;
  }
  measure(slot, *shelf, std::exchange(picture.request, slot.request).probes);
  slot.drawn_version = shelf->version;
}

std::shared_ptr<gl::Texture> Gallery::free_texture(Slot& slot) {
  const auto is_free = [](const auto& texture) { return texture.use_count() == 1; };
  std::erase_if(slot.textures, [&](const auto& texture) {
    return is_free(texture) && glm::ivec2(texture->size()) != slot.request.size;
  });
  const auto found = std::find_if(slot.textures.begin(), slot.textures.end(), [&](const auto& texture) {
    return is_free(texture) && glm::ivec2(texture->size()) == slot.request.size;
  });
  if (found != slot.textures.end()) return *found;
  return slot.textures.emplace_back(
      std::make_shared<gl::Texture>(gl::Texture::picture("view", slot.request.size)));
}

void Gallery::measure(Slot& slot, Shelf& shelf, const Probes& done) {
  const Probes& probes = slot.request.probes;
  ViewPicture& picture = slot.picture;
  render::Renderer& whole = shelf.renderer;
  render::Renderer& shown = picture.detail && slot.detail_renderer ? *slot.detail_renderer : whole;
  if (probes.cursor != done.cursor)
    picture.cursor = probes.cursor ? shown.reading(*probes.cursor) : std::nullopt;
  if (probes.line != done.line) {
    picture.profile.clear();
    if (probes.line) {
      const auto& [from, to] = *probes.line;
      const bool in_sight = &shown != &whole && plane_holds(shown, from) && plane_holds(shown, to);
      picture.profile = (in_sight ? shown : whole).profile(from, to, profile_points);
    }
  }
  if (probes.regions != done.regions) {
    picture.contrast =
        probes.regions ? whole.contrast((*probes.regions)[0], (*probes.regions)[1]) : std::nullopt;
  }
  if (probes.targets != done.targets) {
    picture.targets = probes.targets > 0 ? whole.targets(probes.targets) : std::vector<render::Target>{};
  }
}

}  // namespace glbeam
