find_package(ZLIB REQUIRED)

glbeam_library(glbeam_fuzz_targets glbeam_live glbeam_meta_compiler glbeam_test_support ZLIB::ZLIB)
