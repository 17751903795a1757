# `glbeam bench live` links these objects too.
add_library(glbeam_client OBJECT api.cpp connection.cpp failure.cpp system.cpp)
target_link_libraries(glbeam_client PUBLIC glbeam_live_protocol Threads::Threads)
target_compile_options(glbeam_client PRIVATE -fno-exceptions)

# MATLAB brings its own C++ runtime, so the library must depend on none.
add_library(ogl_beamformer_lib SHARED)
target_link_libraries(ogl_beamformer_lib PRIVATE glbeam_client)
glbeam_export(ogl_beamformer_lib beamformer_)
set_target_properties(ogl_beamformer_lib PROPERTIES
  PREFIX "" EXPORT_NAME client LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
set(generated ${PROJECT_BINARY_DIR}/generated)
install(TARGETS ogl_beamformer_lib EXPORT glbeam INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT glbeam NAMESPACE glbeam:: FILE glbeamConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/glbeam)
install(FILES ${generated}/ogl_beamformer_lib.h ${generated}/ogl_beamformer_lib_python_ffi.h TYPE INCLUDE)
install(DIRECTORY ${generated}/matlab DESTINATION ${CMAKE_INSTALL_DATADIR}/glbeam)
