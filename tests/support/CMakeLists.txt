glbeam_library(glbeam_test_support glbeam_model glbeam_gl GTest::gtest GTest::gmock)
target_compile_definitions(glbeam_test_support PUBLIC GLBEAM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
