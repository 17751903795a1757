find_package(Eigen3 REQUIRED NO_MODULE)

glbeam_library(glbeam_stages glbeam_graph glbeam_schemes)
target_link_libraries(glbeam_stages PRIVATE Eigen3::Eigen)
