glbeam_library(glbeam_model Threads::Threads)
