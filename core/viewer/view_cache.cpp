#include "core/viewer/view_cache.hpp"

#include <algorithm>
#include <utility>

#include "core/gl/error.hpp"
#include "core/gl/fence.hpp"
#include "core/render/page.hpp"
#include "core/render/view_geometry.hpp"
#include "core/schemes/sector.hpp"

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

/// A scanner chooses its own region, so its images are cropped only when that is asked for.
std::optional<Grid> crop_of(const ImageOrigin& origin, const DisplaySettings& display) {
  if (!origin.source || (origin.spec.live && !display.crop_to_sector)) return std::nullopt;
  return cropping_sector(origin.source->acquisition(), origin.settings.beamform, display);
}

}  // namespace

ViewCache::ViewCache(gl::Programs& programs, const DeviceLimits& limits)
    : programs_(programs), limits_(limits) {}

void ViewCache::set_image(ImageChoice image, std::shared_ptr<const ImageOrigin> origin, const Fill& fill) {
  if (!image.frozen) newest_ = image.tag.value_or(PlaneTag::arbitrary);
  std::optional<StoredImage>& stored = image.frozen ? frozen_ : images_.at(static_cast<std::size_t>(newest_));
  if (!stored) stored = StoredImage{render::Renderer(programs_, limits_)};
  const ImageShape before = stored->renderer.has_image() ? stored->renderer.shape() : ImageShape{};
  fill(stored->renderer);
  if (stored->renderer.shape() != before) stored->levels = stored->crosshair = std::nullopt;
  stored->origin = std::move(origin);
  stored->version = ++versions_;
  outdated_ = true;
}

void ViewCache::freeze(ImageChoice image) {
  StoredImage* stored = stored_image(image);
  if (stored == nullptr || image.frozen) return;
  resolved(*stored, {.display = slots_.empty() ? DisplaySettings() : slots_.front().request.display});
  shared_levels_ = {stored->renderer.shape().quantity, stored->levels.value_or(DisplaySettings())};
  frozen_ =
      StoredImage{stored->renderer.frozen(), stored->origin, stored->levels, stored->crosshair, ++versions_};
  outdated_ = true;
}

void ViewCache::refresh_levels() {
  for (std::optional<StoredImage>& stored : images_) {
    if (stored) stored->levels.reset();
  }
  outdated_ = true;
}

void ViewCache::refresh_shared_levels() { shared_levels_.reset(); }

void ViewCache::refresh_crosshair() {
  for (std::optional<StoredImage>& stored : images_) {
    if (stored) stored->crosshair.reset();
  }
}

void ViewCache::shaders_changed() {
  if (frozen_) frozen_->origin.reset();
  for (Slot& slot : slots_) slot.drawn_version = 0;
  outdated_ = true;
}

bool ViewCache::set_views(const std::vector<ViewRequest>& views) {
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

ViewCache::StoredImage* ViewCache::stored_difference() {
  std::optional<StoredImage>& newest = images_.at(static_cast<std::size_t>(newest_));
  if (!frozen_ || !frozen_->renderer.has_image() || !newest || !newest->renderer.has_image()) return nullptr;
  const std::array versions{newest->version, frozen_->version};
  if (std::exchange(subtracted_versions_, versions) != versions) {
    difference_.reset();
    if (auto renderer = frozen_->renderer.difference(newest->renderer))
      difference_ = StoredImage{std::move(*renderer), nullptr, {}, frozen_->crosshair, ++versions_};
  }
  return difference_ ? &*difference_ : nullptr;
}

ViewCache::StoredImage* ViewCache::stored_image(ImageChoice image) {
  if (image.difference) return stored_difference();
  std::optional<StoredImage>& stored =
      image.frozen ? frozen_ : images_.at(static_cast<std::size_t>(image.tag.value_or(newest_)));
  return stored && stored->renderer.has_image() ? &*stored : nullptr;
}

render::Renderer* ViewCache::renderer_of(ImageChoice image) {
  StoredImage* stored = stored_image(image);
  return stored != nullptr ? &stored->renderer : nullptr;
}

std::shared_ptr<const ImageOrigin> ViewCache::origin_of(ImageChoice image) {
  const StoredImage* stored = stored_image(image);
  return stored != nullptr ? stored->origin : nullptr;
}

bool ViewCache::holds_volume() const {
  return std::any_of(images_.begin(), images_.end(), [](const std::optional<StoredImage>& stored) {
    return stored && stored->renderer.has_image() && stored->renderer.shape().grid.dimensions() == 3;
  });
}

DisplaySettings ViewCache::resolved(StoredImage& stored, const ViewRequest& request) {
  DisplaySettings display = request.display;
  // An image that is all zero has no white level to hand on.
  if (!stored.levels || !stored.levels->white_level)
    stored.levels = stored.renderer.resolved({.depth_gain = display.depth_gain});
  if (!stored.crosshair) stored.crosshair = stored.levels;
  const Quantity quantity = stored.renderer.shape().quantity;
  if (request.compares && !shared_levels_ && !request.image.frozen && !request.image.difference)
    shared_levels_ = {quantity, *stored.levels};
  const bool shares = request.compares && shared_levels_ && shared_levels_->first == quantity &&
                      shared_levels_->second.white_level;
  for (const auto level :
       {&DisplaySettings::white_level, &DisplaySettings::velocity_range, &DisplaySettings::flow_level}) {
    if (!(display.*level)) display.*level = (shares ? shared_levels_->second : *stored.levels).*level;
  }
  for (const auto axis : {&DisplaySettings::slice_x, &DisplaySettings::slice_y, &DisplaySettings::slice_z}) {
    if (!(display.*axis)) display.*axis = (*stored.crosshair).*axis;
  }
  return display;
}

std::optional<ViewCache::Detail> ViewCache::wanted_detail(std::size_t view) {
  const ViewRequest& request = slots_[view].request;
  StoredImage* stored = stored_image(request.image);
  if (stored == nullptr || !stored->origin || request.display.zoom <= 1) return std::nullopt;
  const Grid& grid = stored->renderer.shape().grid;
  if (render::projection_of(grid, request.display) != render::Projection::slice) return std::nullopt;
  const auto visible = render::Slice(grid, resolved(*stored, request), request.size).visible_grid(grid);
  if (!visible || visible->dimensions() < 2) return std::nullopt;
  // Moving the crosshair within a slice leaves its region as it was, but for rounding.
  const std::optional<Detail>& present = slots_[view].detail;
  return Detail{view, stored->origin,
                present && nearly_same_grid(present->grid, *visible) ? present->grid : *visible};
}

std::vector<ViewCache::Detail> ViewCache::missing_details() {
  std::vector<Detail> missing;
  for (std::size_t view = 0; view < slots_.size(); ++view) {
    if (auto wanted = wanted_detail(view); wanted && wanted != slots_[view].detail)
      missing.push_back(*wanted);
  }
  return missing;
}

void ViewCache::set_detail(const Detail& detail, const Fill& fill, Algorithm algorithm) {
  if (detail.view >= slots_.size()) return;
  Slot& slot = slots_[detail.view];
  slot.detail = detail;
  slot.detail_algorithm = algorithm;
  slot.drawn_version = 0;
  outdated_ = true;
  auto renderer = std::exchange(slot.detail_renderer, std::nullopt);
  if (!fill) return;
  if (!renderer) renderer.emplace(programs_, limits_);
  fill(*renderer);
  slot.detail_renderer = std::move(renderer);
}

std::vector<ViewPicture> ViewCache::draw() {
  outdated_ = false;
  // Fresh shared levels come from a live image, and every view must get them in this round.
  for (const Slot& slot : slots_) {
    if (StoredImage* stored = stored_image(slot.request.image)) resolved(*stored, slot.request);
  }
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

void ViewCache::draw(std::size_t view) {
  Slot& slot = slots_[view];
  ViewPicture& picture = slot.picture;
  StoredImage* stored = stored_image(slot.request.image);
  if (stored == nullptr) {
    slot = Slot{slot.request, ViewPicture{slot.request}};
    return;
  }
  DisplaySettings display = resolved(*stored, slot.request);
  // An image that has lost its origin keeps the crop that it had.
  if (stored->origin) stored->renderer.crop(crop_of(*stored->origin, display));
  if (stored->origin && stored->renderer.sector() && !asks_for_sector(stored->origin->settings.beamform))
    display.crop_to_sector = true;
  if (slot.detail_renderer) slot.detail_renderer->crop(stored->renderer.sector());
  const bool new_image = std::exchange(slot.drawn_version, 0) != stored->version ||
                         display.crop_to_sector != picture.display.crop_to_sector;
  if (new_image || display != picture.display || slot.request.size != picture.request.size) {
    const bool detailed = slot.detail_renderer && slot.detail == wanted_detail(view);
    const std::shared_ptr<gl::Texture> texture = free_texture(slot);
    const ImageShape& shape = stored->renderer.shape();
    (detailed ? *slot.detail_renderer : stored->renderer)
        .render(render::on_screen(display), *texture, shape.grid);
    const bool measures_anew = display.flow_level != picture.display.flow_level ||
                               display.target_threshold != picture.display.target_threshold;
    if (new_image || measures_anew || detailed != picture.detail.has_value()) picture = {};
    picture.texture = texture;
    picture.histogram.clear();
    picture.display = display;
    picture.shape = shape;
    picture.origin = stored->origin;
    picture.detail_algorithm = slot.detail_algorithm;
    if (detailed) picture.detail = slot.detail_renderer->shape().grid;
  }
  measure(slot, *stored, std::exchange(picture.request, slot.request).measurements);
  slot.drawn_version = stored->version;
}

std::shared_ptr<gl::Texture> ViewCache::free_texture(Slot& slot) {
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

void ViewCache::measure(Slot& slot, StoredImage& stored, const MeasurementRequest& done) {
  const MeasurementRequest& measurements = slot.request.measurements;
  ViewPicture& picture = slot.picture;
  render::Renderer& whole = stored.renderer;
  render::Renderer& shown = picture.detail && slot.detail_renderer ? *slot.detail_renderer : whole;
  if (measurements.cursor != done.cursor)
    picture.cursor = measurements.cursor ? shown.reading(*measurements.cursor) : std::nullopt;
  if (measurements.line != done.line) {
    picture.profile.clear();
    if (measurements.line) {
      const auto& [from, to] = *measurements.line;
      const bool in_sight = &shown != &whole && plane_holds(shown, from) && plane_holds(shown, to);
      picture.profile =
          (in_sight ? shown : whole).profile(from, to, profile_points, picture.display.flow_level);
    }
  }
  if (measurements.regions != done.regions) {
    const std::vector<render::Region>& regions = measurements.regions;
    picture.levels.clear();
    for (const render::Region& region : regions) {
      if (const auto level = whole.level(region)) picture.levels.push_back(*level);
    }
    if (picture.levels.size() < regions.size()) picture.levels.clear();
    picture.contrast = regions.size() == 2 ? whole.contrast(regions[0], regions[1]) : std::nullopt;
  }
  if (measurements.histogram_bins > 0 && picture.histogram.empty())
    picture.histogram = whole.histogram(picture.display, measurements.histogram_bins);
  if (measurements.targets != done.targets) {
    picture.targets =
        render::within_threshold(whole.targets(measurements.targets), picture.display.target_threshold);
  }
}

}  // namespace glbeam
