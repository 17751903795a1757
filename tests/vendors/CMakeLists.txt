# Not a test of ctest's: tests/vendors/run starts it under each vendor's compiler.
add_executable(find_spills find_spills.cpp variants.cpp)
target_link_libraries(find_spills PRIVATE glbeam_stages glbeam_test_support)
set_target_properties(find_spills PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
