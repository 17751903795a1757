# Each header here has its code in linux/ and in windows/.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${system}/*.cpp)

# The client libraries share this part, and may need nothing but libc.
set(shared "/(descriptors|helper_process|memory|pipes|process|sockets|threads|user)\\.cpp$")
set(shared_sources ${sources})
list(FILTER shared_sources INCLUDE REGEX ${shared})
add_library(glbeam_sockets STATIC ${shared_sources})
target_link_libraries(glbeam_sockets PUBLIC glbeam_generated Threads::Threads)
target_compile_options(glbeam_sockets PRIVATE -fno-exceptions)

list(FILTER sources EXCLUDE REGEX ${shared})
add_library(glbeam_os STATIC ${sources})
target_link_libraries(glbeam_os PUBLIC glbeam_sockets)

# What a program must link itself, and not through a library.
add_library(glbeam_program INTERFACE)

# It defines glbeam_export(TARGET PREFIX): a shared library that shows only such names, and needs only libc.
include(${system}/system.cmake)
