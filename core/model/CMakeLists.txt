find_package(Eigen3 REQUIRED NO_MODULE)

glbeam_library(glbeam_model Threads::Threads)
target_link_libraries(glbeam_model PRIVATE Eigen3::Eigen)
