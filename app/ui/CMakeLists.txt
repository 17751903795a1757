find_package(PkgConfig REQUIRED)
find_package(glfw3 REQUIRED)
find_package(nlohmann_json REQUIRED)
# conda-forge gives Dear ImGui a CMake package; Debian does not, and keeps its backends in a folder of their own.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  list(TRANSFORM imgui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backends)
  add_library(imgui::imgui ALIAS PkgConfig::imgui)
endif()

glbeam_library(glbeam_ui glbeam_live glbeam_viewer)
target_compile_definitions(glbeam_ui PRIVATE GLFW_INCLUDE_NONE)
target_include_directories(glbeam_ui SYSTEM PRIVATE ${backends})
target_link_libraries(glbeam_ui PRIVATE glfw nlohmann_json::nlohmann_json imgui::imgui ${CMAKE_DL_LIBS})
# These files are short and share long headers: in batches they compile several times faster.
set_target_properties(glbeam_ui PROPERTIES UNITY_BUILD ON)
