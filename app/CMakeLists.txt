find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(bench)
add_subdirectory(ui)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(glbeam ${sources})
set_target_properties(glbeam PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(glbeam PRIVATE glbeam_program glbeam_bench glbeam_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
# `glbeam serve` is of no use without it.
add_dependencies(glbeam ogl_beamformer_lib)
# These run once, and their libraries take several times as long to compile optimised.
set_source_files_properties(command_line.cpp info.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS GLBEAM_VERSION="${PROJECT_VERSION}")

include(install.cmake)
