// Images on a list of points, which only some formats can hold.
#include <gtest/gtest.h>

#include "core/io/container/hdf5_handle.hpp"
#include "core/io/write/formats.hpp"
#include "core/model/error.hpp"
#include "tests/support/files.hpp"

namespace glbeam::io {
namespace {

const Image on_points{
    {Grid::from_points({{1, 2, 3}, {-4, 5, 6}, {7, 8, 10}}, {3, 1, 1}), Quantity::power, "power"},
    {0.5F, 1.5F, 2.5F}};

std::filesystem::path written(const std::string& name) {
  static const test::TemporaryFolder folder;
  std::filesystem::path path = folder / name;
  PendingFile file(path);
  image_format_of(path).create(file, {on_points.shape})->write(0, on_points);
  file.commit();
  return path;
}

TEST(Points, AreAGeneralScanInUff) {
  const std::filesystem::path path = written("glbeam-points.uff");
  const hdf5::Handle file(H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  const auto numbers = [&](const std::string& name) {
    std::vector<float> values(3);
    const hdf5::Handle dataset(H5Dopen2(file.id(), ("/beamformed_data/" + name).c_str(), H5P_DEFAULT));
    H5Dread(dataset.id(), H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    return values;
  };
  EXPECT_EQ(numbers("scan/x"), (std::vector<float>{1, -4, 7}));
  EXPECT_EQ(numbers("scan/z"), (std::vector<float>{3, 6, 10}));
  EXPECT_EQ(numbers("data"), on_points.values);
  EXPECT_EQ(H5Lexists(file.id(), "/beamformed_data/scan/x_axis", H5P_DEFAULT), 0);
}

TEST(Points, AreRefusedByFormatsWithAxes) {
  EXPECT_THROW(written("glbeam-points.mat"), InputError);
  EXPECT_THROW(written("glbeam-points.nrrd"), InputError);
}

}  // namespace
}  // namespace glbeam::io
