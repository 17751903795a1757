find_package(PkgConfig REQUIRED)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)

# matio writes the MAT files, so that the parser is checked against code that is not its own.
glbeam_test(test_read glbeam_io glbeam_stages PkgConfig::matio)
