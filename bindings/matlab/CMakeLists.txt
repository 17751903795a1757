# The package +glbeam, in the build folder and installed. MATLAB or Octave compiles its MEX file on first use.
include(GNUInstallDirs)
set(package ${PROJECT_BINARY_DIR}/matlab/+glbeam)
set(installed ${CMAKE_INSTALL_DATADIR}/glbeam/matlab/+glbeam)
set(library_folder ${CMAKE_INSTALL_FULL_LIBDIR})
if(WIN32)
  set(library_folder ${CMAKE_INSTALL_FULL_BINDIR})
  # MATLAB's mex links to a DLL only through a file of this name.
  set(import_library ", 'mex/glbeam.lib'")
  set(copy_import_library COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_LINKER_FILE:glbeam_link> ${package}/mex/glbeam.lib)
endif()

add_executable(glbeam_relay relay.cpp)
target_include_directories(glbeam_relay PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(glbeam_relay PRIVATE glbeam_link $<TARGET_NAME_IF_EXISTS:glbeam_program>)
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${library_folder})
set_target_properties(glbeam_relay PROPERTIES
  OUTPUT_NAME glbeam-relay RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH "$ORIGIN/${to_library}")
install(TARGETS glbeam_relay)

# Tells the package where the program and the library lie, seen from its own folder.
function(glbeam_matlab_locate output from program_folder library_folder)
  file(RELATIVE_PATH program ${from} ${program_folder}/glbeam${CMAKE_EXECUTABLE_SUFFIX})
  file(RELATIVE_PATH relay ${from} ${program_folder}/glbeam-relay${CMAKE_EXECUTABLE_SUFFIX})
  file(RELATIVE_PATH library ${from} ${library_folder}/$<TARGET_FILE_NAME:glbeam_link>)
  file(READ locate.m.in text)
  string(CONFIGURE "${text}" text @ONLY)
  file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${output}/locate.m CONTENT "${text}")
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS locate.m.in)
glbeam_matlab_locate(built ${package} ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR})
glbeam_matlab_locate(installed ${CMAKE_INSTALL_FULL_DATADIR}/glbeam/matlab/+glbeam ${CMAKE_INSTALL_FULL_BINDIR}
  ${library_folder})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS +glbeam/*)
set(header ${CMAKE_CURRENT_SOURCE_DIR}/../link/glbeam.h)
set(locate ${CMAKE_CURRENT_BINARY_DIR}/built/locate.m)
add_custom_command(
  OUTPUT package.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_directory
    ${CMAKE_CURRENT_SOURCE_DIR}/+glbeam ${PROJECT_BINARY_DIR}/generated/matlab/+glbeam ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${locate} ${package}/+internal
  COMMAND ${CMAKE_COMMAND} -E copy ${header} ${package}/mex
  ${copy_import_library}
  COMMAND ${CMAKE_COMMAND} -E touch package.stamp
  DEPENDS ${sources} ${header} ${locate} ${PROJECT_BINARY_DIR}/generated.stamp glbeam_link
  COMMENT "Assembling the MATLAB package"
  VERBATIM)
add_custom_target(glbeam_matlab ALL DEPENDS package.stamp)
add_dependencies(glbeam_matlab glbeam_generate glbeam_relay)
add_dependencies(glbeam glbeam_matlab)

install(DIRECTORY ${package}/ DESTINATION ${installed} PATTERN locate.m EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/locate.m DESTINATION ${installed}/+internal)
