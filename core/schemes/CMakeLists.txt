find_package(Eigen3 REQUIRED NO_MODULE)

glbeam_library(glbeam_schemes glbeam_settings)
target_link_libraries(glbeam_schemes PRIVATE Eigen3::Eigen)
