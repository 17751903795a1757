find_package(PkgConfig REQUIRED)
find_package(glfw3 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

glbeam_library(glbeam_ui glbeam_live glbeam_runner)
target_compile_definitions(glbeam_ui PRIVATE GLFW_INCLUDE_NONE)
# Debian keeps the backends in a folder of their own.
list(TRANSFORM imgui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backends)
target_include_directories(glbeam_ui SYSTEM PRIVATE ${backends})
target_link_libraries(glbeam_ui PRIVATE glfw nlohmann_json::nlohmann_json PkgConfig::imgui ${CMAKE_DL_LIBS})
# These files are short and share long headers: in batches they compile several times faster.
set_target_properties(glbeam_ui PROPERTIES UNITY_BUILD ON)
