add_subdirectory(targets)

glbeam_test(test_fuzz glbeam_fuzz_targets)

add_library(glbeam_fuzzer OBJECT libfuzzer/fuzzer.cpp)
target_link_libraries(glbeam_fuzzer PUBLIC glbeam_fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(glbeam_fuzz)
  target_link_libraries(glbeam_fuzz PRIVATE glbeam_fuzzer -fsanitize=fuzzer)
endif()
