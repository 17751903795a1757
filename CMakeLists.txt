cmake_minimum_required(VERSION 3.22)
project(glbeam VERSION 0.1.0 LANGUAGES C CXX)

option(GLBEAM_TESTS "Build the tests" ON)
option(GLBEAM_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# The heavy arithmetic is on the GPU; -O3 would only lengthen the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<BOOL:${GLBEAM_WERROR}>:-Werror>")

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(Threads REQUIRED)

# A static library of every .cpp file in the current folder and below.
function(glbeam_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC glbeam_generated ${ARGN})
endfunction()

add_subdirectory(meta)
add_subdirectory(core/os)
file(GLOB folders CONFIGURE_DEPENDS core/*/CMakeLists.txt app/CMakeLists.txt bindings/*/CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/core/os/CMakeLists.txt$")
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
if(GLBEAM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
