#include "app/ui/layout.hpp"

#include <algorithm>
#include <numeric>

namespace glbeam::ui {
namespace {

template <class... Fields>
void copy_fields(const DisplaySettings& from, DisplaySettings& to, Fields... fields) {
  ((to.*fields = from.*fields), ...);
}

void copy_framing(const DisplaySettings& from, DisplaySettings& to) {
  using D = DisplaySettings;
  copy_fields(from, to, &D::view, &D::slice, &D::camera_azimuth, &D::camera_elevation, &D::zoom,
              &D::pan_right, &D::pan_down);
}

void copy_slices(const DisplaySettings& from, DisplaySettings& to) {
  using D = DisplaySettings;
  copy_fields(from, to, &D::slice_x, &D::slice_y, &D::slice_z, &D::slice_turn, &D::slice_tilt);
}

bool same_kind_of_view(const DisplaySettings& a, const DisplaySettings& b) {
  return a.view == b.view && (a.view != View::slice || a.slice == b.slice);
}

}  // namespace

Layout Layout::for_volumes() {
  Layout layout{.count = max_views};
  layout.views[1].display.slice = SlicePlane::yz;
  layout.views[2].display.slice = SlicePlane::xy;
  layout.views[3].display.view = View::volume;
  return layout;
}

std::vector<int> Layout::visible() const {
  if (maximised) return {active};
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void Layout::set_count(int views_wanted) {
  count = views_wanted;
  maximised = false;
  if (active >= count) active = 0;
}

void Layout::share(const ViewState& from) {
  for (ViewState& view : views) {
    const DisplaySettings own = view.display;
    const bool twins = view.image.frozen != from.image.frozen && same_kind_of_view(own, from.display);
    if (!view.own_levels && !from.own_levels) view.display = from.display;
    copy_slices(from.display, view.display);
    if (&view != &from) copy_framing(twins ? from.display : own, view.display);
  }
}

void Layout::adopt(const DisplaySettings& display) {
  share({display});
  for (ViewState& view : views) {
    copy_fields(display, view.display, &DisplaySettings::camera_azimuth, &DisplaySettings::camera_elevation);
  }
  DisplaySettings fitted = display;
  fit(fitted);
  if (same_kind_of_view(display, {}) && fitted == display) return;

  const auto first_that = [&](const auto& suits) {
    return static_cast<int>(std::find_if(views.begin(), views.begin() + count, suits) - views.begin());
  };
  active = first_that([&](const ViewState& view) { return same_kind_of_view(view.display, display); });
  if (active == count) {
    active = first_that([&](const ViewState& view) {
               return (view.display.view == View::slice) == (display.view == View::slice);
             }) %
             count;
  }
  views.at(active).display = display;
  share(views.at(active));
}

void Layout::show_frozen_twin() {
  maximised = false;
  int twin = 0;
  while (twin < count && !views.at(twin).image.frozen) ++twin;
  if (twin == max_views) twin = active ^ 1;  // Its neighbour in the row.
  count = std::max(count, twin + 1);
  views.at(twin) = {.display = views.at(active).display, .image = {.frozen = true}};
}

void Layout::start_afresh() {
  for (ViewState& view : views) {
    fit(view.display);
    copy_slices({}, view.display);
    view.display.white_level = view.display.velocity_range = view.display.flow_level = std::nullopt;
    view.display.crop_to_sector.reset();
  }
}

void fit(DisplaySettings& display) {
  copy_fields({}, display, &DisplaySettings::zoom, &DisplaySettings::pan_right, &DisplaySettings::pan_down);
}

}  // namespace glbeam::ui
