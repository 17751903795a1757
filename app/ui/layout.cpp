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
    const bool twins = std::pair(view.image.frozen, view.image.difference) !=
                           std::pair(from.image.frozen, from.image.difference) &&
                       same_kind_of_view(own, from.display);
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

void Layout::flip() {
  ViewState& view = views.at(active);
  if (view.image.difference) return;
  const auto is_twin = [&](const ViewState& other) {
    return other.image.frozen != view.image.frozen && !other.image.difference &&
           same_kind_of_view(other.display, view.display);
  };
  if (std::none_of(views.begin(), views.begin() + count, is_twin)) {
    maximised = maximised || count == 1;
    count = std::max(count, (active ^ 1) + 1);
    views.at(active ^ 1) = {.display = view.display, .image = {.frozen = !view.image.frozen}};
  }
  std::swap(view, *std::ranges::find_if(views, is_twin));
}

void Layout::toggle_difference() {
  maximised = false;
  int place = 0;
  while (place < count && !views.at(place).image.difference) ++place;
  if (place < count) {
    views.at(place).image = {};
    if (place == count - 1) set_count(std::max(place, 1));
    return;
  }
  // With no room for another, it takes the place of a live view that is not the active one.
  if (place == max_views) --place;
  while (place > 0 && place < count && (place == active || views.at(place).image.frozen)) --place;
  count = std::max(count, place + 1);
  views.at(place) = {.display = views.at(active).display, .image = {.difference = true}};
}

bool Layout::compares(int view) const {
  return !views.at(view).own_levels &&
         std::any_of(views.begin(), views.begin() + count, [](const auto& each) {
           return (each.image.frozen || each.image.difference) && !each.own_levels;
         });
}

bool Layout::has_colour_bar(int view) const {
  const ViewState& own = views.at(view);
  if (maximised || own.own_levels || own.all_tags) return true;
  // Those at the right edge come first.
  constexpr std::array order{1, 3, 2, 0};
  return view == *std::ranges::find_if(order, [&](int each) {
           const ViewState& other = views.at(each);
           return each == view ||
                  (each < count && !other.own_levels && !other.all_tags && other.image == own.image);
         });
}

void Layout::start_afresh() {
  for (ViewState& view : views) {
    fit(view.display);
    copy_slices({}, view.display);
    view.display.white_level = view.display.velocity_range = view.display.flow_level = std::nullopt;
    view.display.crop_to_sector.reset();
    using D = DisplaySettings;
    copy_fields({}, view.display, &D::clip_x_min, &D::clip_x_max, &D::clip_y_min, &D::clip_y_max,
                &D::clip_z_min, &D::clip_z_max, &D::opacity_curve);
  }
}

void fit(DisplaySettings& display) {
  copy_fields({}, display, &DisplaySettings::zoom, &DisplaySettings::pan_right, &DisplaySettings::pan_down);
}

}  // namespace glbeam::ui
