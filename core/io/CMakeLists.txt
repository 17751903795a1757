find_package(PkgConfig REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(blosc REQUIRED IMPORTED_TARGET blosc)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

glbeam_library(glbeam_io glbeam_os glbeam_schemes)
target_link_libraries(glbeam_io PRIVATE
  HDF5::HDF5 tomlplusplus::tomlplusplus ZLIB::ZLIB PkgConfig::blosc PkgConfig::stb PkgConfig::zstd)
