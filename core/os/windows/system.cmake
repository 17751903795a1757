target_compile_definitions(glbeam_sockets PRIVATE _WIN32_WINNT=0x0A00 UNICODE)
target_compile_definitions(glbeam_os PRIVATE _WIN32_WINNT=0x0A00 UNICODE)
target_link_libraries(glbeam_os PRIVATE opengl32)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS windows/network_paths.cpp)
file(READ windows/network_paths.cpp text)
string(REGEX MATCHALL "__wrap_[A-Za-z0-9_]+" wrappers "${text}")
foreach(wrapper IN LISTS wrappers)
  string(REPLACE __wrap_ "" wrapped ${wrapper})
  target_link_options(glbeam_os INTERFACE -Wl,--wrap=${wrapped},--undefined=${wrapper})
endforeach()

enable_language(RC)
add_library(glbeam_program_parts OBJECT windows/program/switches.cpp windows/program/resources.rc)
set_source_files_properties(windows/program/resources.rc PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/program/manifest.xml)
target_sources(glbeam_program INTERFACE $<TARGET_OBJECTS:glbeam_program_parts>)
# Each thread gets Linux's 8 MiB.
target_link_options(glbeam_program INTERFACE LINKER:--stack,8388608)

function(glbeam_export target prefix)
  set(map ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${map} CONTENT "{ global: ${prefix}*; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--export-all-symbols LINKER:--version-script=${map})
  set_target_properties(${target} PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()
