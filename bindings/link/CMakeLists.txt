# Like the other client library, it may depend on no C++ runtime.
add_library(glbeam_link SHARED api.cpp session.cpp ../client/system.cpp)
target_link_libraries(glbeam_link PRIVATE glbeam_live_protocol Threads::Threads)
target_compile_options(glbeam_link PRIVATE -fno-exceptions)
glbeam_export(glbeam_link glbeam_)
set_target_properties(glbeam_link PROPERTIES
  OUTPUT_NAME glbeam EXPORT_NAME link LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(glbeam glbeam_link)

include(GNUInstallDirs)
install(TARGETS glbeam_link EXPORT glbeam INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES glbeam.h TYPE INCLUDE)
