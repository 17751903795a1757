# The client library shares this part, and may need nothing but libc.
add_library(glbeam_sockets STATIC helper_process.cpp sockets.cpp)
target_link_libraries(glbeam_sockets PUBLIC glbeam_generated)
target_compile_options(glbeam_sockets PRIVATE -fno-exceptions)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(helper_process|sockets).cpp$")
add_library(glbeam_os STATIC ${sources})
target_link_libraries(glbeam_os PUBLIC glbeam_generated)
