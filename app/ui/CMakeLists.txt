find_package(PkgConfig REQUIRED)
find_package(glfw3 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

glbeam_library(glbeam_ui glbeam_runner)
target_link_libraries(glbeam_ui PRIVATE glfw nlohmann_json::nlohmann_json PkgConfig::imgui ${CMAKE_DL_LIBS})
