#include "app/ui/plot.hpp"

#include <utility>
#include <vector>

#include "app/ui/theme.hpp"

namespace glbeam::ui {
namespace {

/// Reads upwards, with the middle of its top edge `at`.
void draw_upright_text(glm::vec2 at, std::string_view words) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const int first = list.VtxBuffer.Size;
  at = glm::floor(at);
  // Glyphs outside the clip rectangle are dropped before they could be turned into it.
  list.PushClipRect({-1e4F, -1e4F}, {1e5F, 1e5F});
  draw_text(at, {0.5F, 0}, words, colours::label);
  list.PopClipRect();
  for (int i = first; i < list.VtxBuffer.Size; ++i) {
    const glm::vec2 offset = from_im(list.VtxBuffer[i].pos) - at;
    list.VtxBuffer[i].pos = im(at + glm::vec2(offset.y, -offset.x));
  }
}

/// An oblique direction has a long name; where there is no room for it, its unit must do.
std::string title_within(const render::Ruler& ruler, float room) {
  const std::size_t unit = ruler.title.rfind('(');
  return unit == std::string::npos || ImGui::CalcTextSize(ruler.title.c_str()).x < room
             ? ruler.title
             : ruler.title.substr(unit);
}

float tick_length(const render::Tick& tick) { return std::round(em(tick.label.empty() ? 0.15F : 0.3F)); }

std::vector<render::Tick> level_ticks(const render::Ruler& ruler, const Box& box) {
  return ruler.ticks(box.size().x, em(3.5F));
}

std::vector<render::Tick> upright_ticks(const render::Ruler& ruler, const Box& box) {
  return ruler.ticks(box.size().y, em(2));
}

}  // namespace

void draw_left_ruler(const render::Ruler& ruler, const Box& box) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const render::Tick& tick : upright_ticks(ruler, box)) {
    const float y = std::floor(box.min.y + static_cast<float>(tick.fraction) * box.size().y);
    list.AddRectFilled({box.min.x - tick_length(tick), y}, {box.min.x, y + stroke()}, colours::dim);
    const float inside = std::min(std::max(y, box.min.y + em(0.4F)), box.max.y - em(0.3F));
    draw_text({box.min.x - em(0.45F), inside}, {1, 0.5F}, tick.label, colours::label);
  }
  draw_upright_text({box.min.x - ruler_margins().x + em(0.1F), (box.min.y + box.max.y) / 2},
                    title_within(ruler, box.size().y));
}

void draw_bottom_ruler(const render::Ruler& ruler, const Box& box, float title_end) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float top = box.max.y + em(0.35F);
  const std::string title = title_within(ruler, (title_end - box.min.x) / 2);
  const float title_start = title_end - ImGui::CalcTextSize(title.c_str()).x;
  for (const render::Tick& tick : level_ticks(ruler, box)) {
    const float x = std::floor(box.min.x + static_cast<float>(tick.fraction) * box.size().x);
    list.AddRectFilled({x, box.max.y}, {x + stroke(), box.max.y + tick_length(tick)}, colours::dim);
    if (x + ImGui::CalcTextSize(tick.label.c_str()).x / 2 + em(0.5F) < title_start) {
      draw_text({x, top}, {0.5F, 0}, tick.label, colours::label);
    }
  }
  draw_text({title_end, top}, {1, 0}, title, colours::label);
}

Plot::Plot(const char* id, glm::vec2 size, render::Ruler x, render::Ruler y)
    : x_(std::move(x)), y_(std::move(y)) {
  const glm::vec2 corner = from_im(ImGui::GetCursorScreenPos());
  size = glm::floor(glm::max(size, ruler_margins() + em()));
  ImGui::InvisibleButton(id, im(size));
  box_ = {corner + glm::vec2(ruler_margins().x, 0), corner + size - glm::vec2(0, ruler_margins().y)};
  hovered_ = ImGui::IsItemHovered() && box_.contains(from_im(ImGui::GetMousePos()));
  draw_left_ruler(y_, box_);
  draw_bottom_ruler(x_, box_, box_.max.x);
  ImGui::GetWindowDrawList()->AddRectFilled(im(box_.min), im(box_.max), colours::canvas);
  ImGui::PushClipRect(im(box_.min), im(box_.max), true);
}

Plot::~Plot() { ImGui::PopClipRect(); }

glm::vec2 Plot::screen(glm::dvec2 point) const {
  const glm::dvec2 fraction((point.x - x_.first) / (x_.last - x_.first),
                            (point.y - y_.first) / (y_.last - y_.first));
  // Far outside is as good as infinitely far, which a level of silence is.
  return box_.min + glm::vec2(glm::clamp(fraction, -10.0, 10.0)) * box_.size();
}

std::optional<glm::dvec2> Plot::mouse() const {
  if (!hovered_) return std::nullopt;
  const glm::dvec2 fraction((from_im(ImGui::GetMousePos()) - box_.min) / box_.size());
  return glm::mix(glm::dvec2(x_.first, y_.first), glm::dvec2(x_.last, y_.last), fraction);
}

void Plot::grid() const {
  for (const render::Tick& tick : upright_ticks(y_, box_)) {
    if (!tick.label.empty()) level(tick.value, colours::faded(colours::rule, 130));
  }
}

void Plot::line(std::span<const glm::dvec2> points, ImU32 colour) const {
  // One polyline would thin out to nothing between sharp corners, which a trace is made of.
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (std::isnan(points[i - 1].y) || std::isnan(points[i].y)) continue;
    ImGui::GetWindowDrawList()->AddLine(im(screen(points[i - 1])), im(screen(points[i])), colour, stroke());
  }
}

void Plot::level(double y, ImU32 colour) const {
  const float row = std::floor(screen({x_.first, y}).y);
  ImGui::GetWindowDrawList()->AddRectFilled({box_.min.x, row}, {box_.max.x, row + stroke()}, colour);
}

void Plot::legend(std::string_view words, ImU32 colour) {
  draw_tag({box_.max.x - em(0.2F), box_.min.y + em(0.2F + 1.3F * static_cast<float>(legend_lines_++))},
           {1, 0}, words, colour);
}

}  // namespace glbeam::ui
