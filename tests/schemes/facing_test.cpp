// The normals of elements that are only listed by position, and the waves that such probes send.
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "core/model/error.hpp"
#include "core/schemes/waves.hpp"
#include "tests/simulate/experiments/experiment.hpp"

namespace glbeam::test {
namespace {

const Vec3 along_x(1, 0, 0);
const Vec3 along_y(0, 1, 0);
const Vec3 along_z(0, 0, 1);

Probe turned(Probe probe, double angle, const Vec3& axis) {
  const glm::dmat3 rotation(glm::rotate(glm::dmat4(1), angle * degrees, axis));
  for (Element& element : probe) element = {rotation * element.position, rotation * element.normal};
  return probe;
}

Probe moved(Probe probe, const Vec3& shift_mm) {
  for (Element& element : probe) element.position += shift_mm * mm;
  return probe;
}

Probe operator+(Probe probe, const Probe& more) {
  probe.insert(probe.end(), more.begin(), more.end());
  return probe;
}

Probe facing(Probe probe, const Vec3& normal) {
  for (Element& element : probe) element.normal = normal;
  return probe;
}

// Round the origin in the x-z plane, and open towards +z.
Probe concave_arc(int count, double span, double radius_mm, double depth_ratio = 1) {
  Probe probe;
  for (int k = 0; k < count; ++k) {
    const double angle = (k - (count - 1) / 2.0) * span / count * degrees;
    probe.push_back({Vec3(std::sin(angle), 0, -std::cos(angle) * depth_ratio) * radius_mm * mm,
                     glm::normalize(Vec3(-std::sin(angle) * depth_ratio, 0, std::cos(angle)))});
  }
  return probe;
}

Probe level_ring(int count, double radius_mm) {
  return turned(concave_arc(count, 360, radius_mm), 90, along_x);
}

Probe bowl(int count, double half_angle, double radius_mm, double depth_ratio = 1) {
  Probe probe;
  for (int k = 0; k < count; ++k) {
    const double cosine = 1 - (1 - std::cos(half_angle * degrees)) * (k + 0.5) / count;
    const Vec3 aside = Vec3(std::cos(2.39996 * k), std::sin(2.39996 * k), 0) * std::sqrt(1 - cosine * cosine);
    probe.push_back({(aside - along_z * cosine * depth_ratio) * radius_mm * mm,
                     glm::normalize(along_z * cosine - aside * depth_ratio)});
  }
  return probe;
}

Probe flat_spiral(int count) {
  Probe probe = facing(bowl(count, 20, 20), along_z);
  for (Element& element : probe) element.position.z = 0;
  return probe;
}

Probe stacked(const Probe& strip, int rows, double pitch_mm) {
  Probe probe;
  for (int k = 0; k < rows; ++k) probe = probe + moved(strip, along_y * (k * pitch_mm));
  return probe;
}

// Copies of `panel` that look at the origin from these angles in the x-z plane.
Probe panels(const Probe& panel, double distance_mm, const std::vector<double>& angles) {
  Probe probe;
  for (const double angle : angles)
    probe = probe + turned(moved(panel, -along_z * distance_mm), angle, along_y);
  return probe;
}

// Off-centre, in no order, with errors of up to `jitter`, and as 32-bit floats.
Probe as_listed(Probe probe, double jitter) {
  std::mt19937 random(5);
  const auto error = [&] { return jitter * (static_cast<double>(random() % 2001) / 1000 - 1); };
  for (std::size_t k = 0; k < probe.size(); ++k) {
    std::swap(probe[k], probe[k + random() % (probe.size() - k)]);
    probe[k].position = glm::vec3(probe[k].position + Vec3(7, -3, 11) * mm + Vec3{error(), error(), error()});
  }
  return probe;
}

Probe found_for(const Probe& probe) {
  std::vector<Vec3> positions;
  for (const Element& element : probe) positions.push_back(element.position);
  return probe_from_positions(positions);
}

// In degrees: that of the element which this part of all others stay under.
double normal_error(const Probe& probe, double part = 1) {
  const Probe found = found_for(probe);
  std::vector<double> errors;
  for (std::size_t k = 0; k < probe.size(); ++k)
    errors.push_back(2 * std::asin(std::min(glm::distance(found[k].normal, probe[k].normal) / 2, 1.0)) /
                     degrees);
  std::ranges::sort(errors);
  return errors[std::lround(part * static_cast<double>(errors.size() - 1))];
}

struct Shape {
  std::string name;
  Probe probe;
  double tolerance = 0.01;  ///< In degrees, for exact positions.
};

void expect_true_normals(const Shape& shape, const Probe& probe) {
  SCOPED_TRACE(shape.name);
  EXPECT_NO_THROW({
    EXPECT_LT(normal_error(probe), shape.tolerance);
    EXPECT_LT(normal_error(as_listed(probe, 0)), shape.tolerance);
    EXPECT_LT(normal_error(as_listed(probe, 0.03 * mm), 0.9), shape.tolerance + 5);
  });
}

const Probe strip = linear_probe(64, 0.3 * mm);
const Probe tile = matrix_probe(16, 12, 0.5 * mm, 0.5 * mm);

TEST(Facing, ElementsThatSurroundASpaceFaceItInAnyPose) {
  const std::vector<Shape> shapes{
      {"ring", concave_arc(64, 360, 20)},
      {"ring of eight", concave_arc(8, 360, 10)},
      {"three quarters", concave_arc(256, 270, 40)},
      {"two opposite arcs", concave_arc(64, 100, 30) + turned(concave_arc(64, 100, 30), 180, along_y)},
      {"ellipse", concave_arc(128, 360, 30, 0.6), 7},
      {"square", panels(strip, 10, {0, 90, 180, 270})},
      {"hexagon", panels(strip, 18, {0, 60, 120, 180, 240, 300})},
      {"three sides of a box", panels(strip, 11, {-90, 0, 90})},
      {"opposite rows", panels(strip, 12, {0, 180})},
      {"short opposite rows", panels(linear_probe(24, 0.3 * mm), 25, {0, 180})},
      {"opposite tiles", panels(tile, 10, {0, 180})},
      {"close opposite tiles", panels(tile, 2, {0, 180})},
      {"crossed opposite rows", panels(strip, 12, {0}) + panels(turned(strip, 90, along_z), 12, {180}), 1},
      {"two stacked rings", stacked(concave_arc(64, 360, 20), 2, 5)},
      {"long cylinder", stacked(concave_arc(48, 360, 10), 12, 5)},
      {"stacked ellipses", stacked(concave_arc(96, 360, 30, 0.7), 3, 4), 4},
      {"hemisphere", bowl(256, 90, 30)},
      {"flattened hemisphere", bowl(512, 90, 30, 0.7), 21}};
  for (const Shape& shape : shapes) {
    for (const auto& [angle, axis] : std::vector<std::pair<double, Vec3>>{
             {0, along_x}, {90, along_x}, {90, along_z}, {180, along_y}, {57, {1, 2, 0.5}}}) {
      SCOPED_TRACE(angle);
      expect_true_normals(shape, turned(shape.probe, angle, axis));
    }
  }
}

TEST(Facing, OpenConcaveShapesFaceTheirInside) {
  const std::vector<Shape> shapes{
      {"shallow arc", concave_arc(64, 20, 60)},      {"deep arc", concave_arc(96, 125, 30)},
      {"half ring", concave_arc(128, 180, 40)},      {"trough", stacked(concave_arc(32, 90, 15), 8, 1)},
      {"shallow bowl", bowl(128, 15, 50)},           {"bowl", bowl(256, 45, 40)},
      {"angled rows", panels(strip, 25, {-30, 30})}, {"rows at a right angle", panels(strip, 14, {-45, 45})},
      {"angled tiles", panels(tile, 15, {-35, 35})}};
  for (const Shape& shape : shapes) {
    for (const auto& [angle, axis] : std::vector<std::pair<double, Vec3>>{
             {0, along_x}, {90, along_x}, {90, along_y}, {90, along_z}, {57, {1, 2, 0.5}}}) {
      SCOPED_TRACE(angle);
      expect_true_normals(shape, turned(shape.probe, angle, axis));
    }
  }
}

TEST(Facing, ConvexProbesFaceOutwards) {
  const Probe convex = convex_probe(128, 0.5 * mm, 49 * mm);
  Probe dome = turned(bowl(256, 25, 20), 180, along_x);
  for (Element& element : dome) element.normal = -element.normal;
  for (const Shape& shape :
       std::vector<Shape>{{"abdominal", convex},
                          {"nearly flat", convex_probe(64, 0.3 * mm, 80 * mm)},
                          {"for cavities", convex_probe(128, 0.24 * mm, 10 * mm)},
                          {"along y", turned(convex, 90, along_z)},
                          {"tilted", turned(convex, 20, along_y)},
                          {"two rows", stacked(convex, 2, 4)},
                          {"matrix", stacked(convex_probe(48, 0.5 * mm, 40 * mm), 16, 0.8)},
                          {"dome", dome}}) {
    expect_true_normals(shape, shape.probe);
  }
}

TEST(Facing, FlatProbesFaceAlongZWhateverTheirPattern) {
  Probe wavy = strip;
  for (Element& element : wavy) element.position.z = 1 * mm * std::sin(element.position.x / (2 * mm));
  Probe bowed = strip;
  for (Element& element : bowed) element.position.y = std::pow(element.position.x, 2) / (500 * mm);
  Probe sparse = as_listed(matrix_probe(32, 32, 0.3 * mm, 0.3 * mm), 0);
  sparse.resize(24);
  const Probe column = turned(strip, 90, along_z);
  const std::vector<Shape> shapes{
      {"one element", linear_probe(1, mm)},
      {"two elements", linear_probe(2, mm)},
      {"linear", strip},
      {"along y", column},
      {"askew", turned(strip, 30, along_z)},
      {"2 x 2", matrix_probe(2, 2, mm, mm)},
      {"4 x 2", matrix_probe(4, 2, 0.3 * mm, 0.5 * mm)},
      {"3 x 3", matrix_probe(3, 3, mm, mm)},
      {"4 x 4", matrix_probe(4, 4, mm, mm)},
      {"8 x 2", matrix_probe(8, 2, mm, 2 * mm)},
      {"matrix", matrix_probe(32, 32, 0.3 * mm, 0.3 * mm)},
      {"two rows", stacked(strip, 2, 4)},
      {"three rows", stacked(strip, 3, 4)},
      {"two tiles", tile + moved(tile, along_x * 20.0)},
      {"sparse", sparse},
      {"spiral", flat_spiral(256)},
      {"two rings", facing(level_ring(64, 10) + level_ring(64, 9), along_z)},
      {"a ring round a few", facing(level_ring(64, 10) + level_ring(6, 3), along_z)},
      {"rows and columns", strip + column},
      {"rows and columns at two depths", strip + moved(column, along_z * 0.1)},
      {"stepped", strip + moved(strip, {22, 0, 2})},
      {"wavy", wavy},
      {"bowed in its face", bowed}};
  for (const Shape& shape : shapes) {
    SCOPED_TRACE(shape.name);
    EXPECT_NO_THROW({
      EXPECT_EQ(normal_error(shape.probe), 0);
      EXPECT_EQ(normal_error(as_listed(shape.probe, 0)), 0);
      EXPECT_LT(normal_error(as_listed(shape.probe, 0.03 * mm)), shape.probe.size() < 16 ? 4 : 1e-9);
    });
  }
  EXPECT_EQ(normal_error(moved(strip, along_x * 9.6) + moved(column, along_y * 9.6)), 0)
      << "lines by their ends";
}

TEST(Facing, TiltedFlatProbesFaceAlongTheirOwnNormal) {
  for (const double angle : {-60.0, 5.0, 35.0}) {
    expect_true_normals({"linear"}, turned(strip, angle, along_y));
    expect_true_normals({"matrix"}, turned(tile, angle, {1, 1, 0}));
    expect_true_normals({"two rows"}, turned(stacked(strip, 2, 3), angle, along_x));
  }
}

TEST(Facing, AmbiguousPositionsAreAskedAbout) {
  const std::vector<Shape> shapes{
      {"a row along z", turned(strip, 90, along_y)},
      {"a matrix in the x-z plane", turned(tile, 90, along_x)},
      {"a spiral in the y-z plane", turned(flat_spiral(128), 90, along_y)},
      {"an arc that bulges askew", turned(concave_arc(64, 90, 30), 125, along_y)},
      {"a large half ring towards +z", turned(concave_arc(128, 175, 40), 180, along_y)},
      {"a roof", panels(strip, 14, {140, 220})},
      {"two rows well apart", stacked(strip, 2, 10)},
      {"a filled block", turned(stacked(turned(tile, 90, along_x), 6, 1), 90, along_x)}};
  for (const Shape& shape : shapes) {
    for (const double jitter : {0.0, 0.03 * mm}) {
      try {
        found_for(as_listed(shape.probe, jitter));
        ADD_FAILURE() << shape.name << " was taken";
      } catch (const InputError& error) {
        EXPECT_NE(std::string(error.what()).find("azimuth_deg"), std::string::npos) << shape.name;
      }
    }
  }
}

Probe part_of(const Probe& probe, int first, int count) {
  return {probe.begin() + first, probe.begin() + first + count};
}

// Each faces +z from about 20 mm before the origin.
std::vector<Probe> concave_apertures() {
  const Probe ring = concave_arc(128, 360, 20);
  return {concave_arc(64, 40, 20),
          concave_arc(96, 125, 20),
          part_of(ring, 48, 32),
          bowl(128, 40, 20),
          part_of(panels(strip, 20, {0, 180}), 0, 64),
          panels(strip, 20, {-30, 30})};
}

TEST(ConcaveWaves, FociAndVirtualSourcesAreToldApartInAnyPlane) {
  for (const Probe& upright : concave_apertures()) {
    for (const auto& [angle, axis] : std::vector<std::pair<double, Vec3>>{
             {0, along_x}, {90, along_x}, {180, along_y}, {57, {1, 2, 0.5}}}) {
      const Probe active = turned(upright, angle, axis);
      const auto at = [angle = angle, axis = axis](double x, double z) {
        return turned({{Vec3(x, 0, z) * mm}}, angle, axis)[0].position;
      };
      // Before, at and beyond the centre of curvature, and behind the face.
      for (const double depth : {-8.0, 0.0, 15.0, -45.0}) {
        SCOPED_TRACE(testing::Message()
                     << upright.size() << " elements, turned " << angle << ", z " << depth);
        const Vec3 source = at(0, depth);
        const double sign = depth > -20 ? -1 : 1;
        const Transmit stated = first_firing_at(point_wave(active, source, wavelength), active, 0, speed);
        std::vector<double> times;
        for (const Element& element : active)
          times.push_back(sign * glm::distance(element.position, source) / speed);
        const double first = std::ranges::min(times);
        for (double& time : times) time -= first;
        for (const Transmit& wave : {stated, wave_from_delays(active, times, speed, frequency)}) {
          EXPECT_EQ(wave.converging, sign < 0);
          EXPECT_LT(glm::distance(wave.direction, at(0, 1 / mm)), 0.02);
          for (const double z : {-12.0, 8.0}) {
            EXPECT_NEAR(arrival_time(wave, at(0, z), speed), (z - depth) * mm / speed - first,
                        0.05 / frequency);
            EXPECT_EQ(beam_weight(wave, at(0, z)), 1);
          }
          EXPECT_EQ(beam_weight(wave, at(sign < 0 ? 6 : 90, sign < 0 ? depth : 0)), 0);
        }
      }
    }
  }
}

TEST(ConcaveWaves, AWholeRingFocusesAnywhereInside) {
  for (const Probe& ring : {concave_arc(128, 360, 20), level_ring(128, 20)}) {
    const Vec3 aside = ring[10].position;
    for (const Vec3& focus : {Vec3(0), aside * 0.3}) {
      const Transmit wave = passing(point_wave(ring, focus, wavelength), focus, 0, speed);
      EXPECT_TRUE(wave.converging);
      for (const int element : {3, 20, 70}) {
        const Vec3 point = ring[element].position * 0.7;
        EXPECT_NEAR(std::abs(arrival_time(wave, point, speed)), glm::distance(point, focus) / speed, 1e-12);
        EXPECT_EQ(beam_weight(wave, point), 1);
      }
    }
  }
}

TEST(ConcaveWaves, PlaneAndElementWavesCrossALevelRing) {
  const Probe ring = level_ring(128, 20);
  for (const int middle : {16, 64, 90}) {
    const Vec3 forward = ring[middle].normal;
    const Vec3 aside = glm::cross(forward, along_z);
    const Transmit part = plane_wave(part_of(ring, middle - 10, 21), forward, wavelength);
    EXPECT_LT(glm::distance(part.origin, ring[middle].position), 1e-9);
    EXPECT_EQ(beam_weight(part, aside * (9 * mm)), 1);
    EXPECT_EQ(beam_weight(part, aside * (11 * mm)), 0);

    const Transmit whole = plane_wave(ring, forward, wavelength);
    EXPECT_LT(glm::distance(whole.origin, ring[middle].position), 1e-9);
    EXPECT_EQ(beam_weight(whole, aside * (19 * mm)), 1);

    const Transmit single = element_wave(ring[middle], wavelength);
    EXPECT_EQ(beam_weight(single, aside * (19 * mm)), 1);
    EXPECT_EQ(beam_weight(single, aside * (13 * mm) - forward * (12 * mm)), 0);
  }
}

}  // namespace
}  // namespace glbeam::test
