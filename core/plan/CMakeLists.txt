find_package(Eigen3 REQUIRED NO_MODULE)

glbeam_library(glbeam_plan glbeam_model)
target_link_libraries(glbeam_plan PRIVATE Eigen3::Eigen)
