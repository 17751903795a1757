# The client library shares this part.
add_library(glbeam_live_protocol STATIC protocol/messages.cpp)
target_link_libraries(glbeam_live_protocol PUBLIC glbeam_sockets)
target_compile_options(glbeam_live_protocol PRIVATE -fno-exceptions)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(glbeam_live STATIC ${sources})
target_link_libraries(glbeam_live PUBLIC glbeam_live_protocol glbeam_viewer glbeam_io)
