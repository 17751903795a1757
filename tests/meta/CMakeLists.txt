glbeam_test(test_meta glbeam_meta_compiler)
add_test(NAME generated_is_current
  COMMAND diff -ru ${PROJECT_SOURCE_DIR}/generated ${PROJECT_BINARY_DIR}/generated)
