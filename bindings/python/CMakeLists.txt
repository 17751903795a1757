# Built by `pip install`, or into build/python for the tests when GLBEAM_PYTHON is set.
set(GLBEAM_PYTHON "" CACHE FILEPATH "A Python that has nanobind, to build the Python package for")
if(GLBEAM_PYTHON)
  set(Python_EXECUTABLE ${GLBEAM_PYTHON})
elseif(NOT SKBUILD)
  return()
endif()

set(GLBEAM_PYTHON_FOLDER "" CACHE PATH "Another Python's installation, which need not run here, to build for instead")
if(GLBEAM_PYTHON_FOLDER)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB_RECURSE python_header ${GLBEAM_PYTHON_FOLDER}/include/Python.h)
  cmake_path(GET python_header PARENT_PATH Python_INCLUDE_DIRS)
  # Only on Windows is there one to link.
  file(GLOB python_library ${GLBEAM_PYTHON_FOLDER}/libs/python3??.lib)
  add_library(Python::Module INTERFACE IMPORTED)
  target_include_directories(Python::Module INTERFACE ${Python_INCLUDE_DIRS})
  target_link_libraries(Python::Module INTERFACE ${python_library})
else()
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# nanobind's own sources are compiled here too, and are not ours to warn about or to merge.
get_directory_property(strict_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
set(unity ${CMAKE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(glbeam_python NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(glbeam_python PRIVATE ${strict_options})
target_compile_definitions(glbeam_python PRIVATE GLBEAM_VERSION="${PROJECT_VERSION}")
target_link_libraries(glbeam_python PRIVATE glbeam_pipeline)
target_link_options(glbeam_python PRIVATE LINKER:--exclude-libs,ALL)
set(package_dir ${PROJECT_BINARY_DIR}/python/glbeam)
set_target_properties(glbeam_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package_dir} UNITY_BUILD "${unity}" UNITY_BUILD_BATCH_SIZE 0)
if(GLBEAM_PYTHON_FOLDER)
  # nanobind would name it for the Python that runs here.
  string(REPLACE .dll .pyd suffix ${CMAKE_SHARED_MODULE_SUFFIX})
  set_target_properties(glbeam_python PROPERTIES SUFFIX ${suffix})
endif()
install(TARGETS glbeam_python LIBRARY DESTINATION glbeam COMPONENT python EXCLUDE_FROM_ALL)

# The package's `glbeam` command and `view` run the program, and its `serve` needs the client library.
install(TARGETS glbeam glbeam_link ogl_beamformer_lib DESTINATION glbeam/bin COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_BINARY_DIR}/generated/ogl_beamformer_lib.h
  ${PROJECT_BINARY_DIR}/generated/ogl_beamformer_lib_python_ffi.h ../link/glbeam.h
  DESTINATION glbeam/bin COMPONENT python EXCLUDE_FROM_ALL)
file(MAKE_DIRECTORY ${package_dir}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/glbeam ${package_dir}/bin/glbeam SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/libglbeam.so ${package_dir}/bin/libglbeam.so SYMBOLIC)

file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/glbeam glbeam/*.py)
foreach(file IN LISTS package_files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/glbeam/${file} ${package_dir}/${file} SYMBOLIC COPY_ON_ERROR)
endforeach()
