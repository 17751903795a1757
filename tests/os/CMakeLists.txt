find_package(HDF5 REQUIRED COMPONENTS C)

glbeam_test(test_os glbeam_io HDF5::HDF5)
