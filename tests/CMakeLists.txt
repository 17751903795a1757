find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, and compile several times faster unoptimised.
add_compile_options(-O0)

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
add_subdirectory(support)

# One program of every .cpp file in the current folder, and in its linux/ or windows/.
function(glbeam_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${system}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE glbeam_program glbeam_test_support GTest::gtest_main ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB_RECURSE folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/tests/(support/|fuzz/targets/)?CMakeLists.txt$")
# The fuzzers' targets speak to Linux's sockets directly, and the vendors' compilers are Mesa's.
if(WIN32)
  list(FILTER folders EXCLUDE REGEX "/tests/(fuzz|vendors)/CMakeLists.txt$")
endif()
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
