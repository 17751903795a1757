file(GLOB compiler_sources CONFIGURE_DEPENDS compiler/*.cpp)
list(FILTER compiler_sources EXCLUDE REGEX "/main.cpp$")
add_library(glbeam_meta_compiler STATIC ${compiler_sources})
target_include_directories(glbeam_meta_compiler PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(glbeam_meta_compiler PUBLIC fmt::fmt)
# Everything else waits for it, and it runs for milliseconds.
target_compile_options(glbeam_meta_compiler PRIVATE -O0)
add_executable(glbeam_meta compiler/main.cpp)
target_link_libraries(glbeam_meta PRIVATE glbeam_meta_compiler)

file(GLOB meta_files CONFIGURE_DEPENDS *.meta)
set(generated_dir ${PROJECT_BINARY_DIR}/generated)
list(TRANSFORM meta_files REPLACE "^.*/(.*)\\.meta$" "${generated_dir}/\\1.hpp" OUTPUT_VARIABLE generated_headers)
list(TRANSFORM generated_headers REPLACE "_lib\\.hpp$" "_lib.h")
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/generated.stamp
  BYPRODUCTS ${generated_headers}
  COMMAND glbeam_meta ${generated_dir} ${meta_files}
  COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/generated.stamp
  DEPENDS glbeam_meta ${meta_files}
  COMMENT "Compiling the .meta files")
add_custom_target(glbeam_generate DEPENDS ${PROJECT_BINARY_DIR}/generated.stamp)
add_custom_target(regenerate COMMAND glbeam_meta ${PROJECT_SOURCE_DIR}/generated ${meta_files})

# The build folder comes first, so an edit to a .meta file acts before the committed copy is refreshed.
add_library(glbeam_generated INTERFACE)
add_dependencies(glbeam_generated glbeam_generate)
target_include_directories(glbeam_generated INTERFACE ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(glbeam_generated INTERFACE fmt::fmt glm::glm)

add_executable(glbeam_embedder embed.cpp)
target_compile_options(glbeam_embedder PRIVATE -O0)

# Defines `std::map<std::string, std::string_view> glbeam::FUNCTION()` in a target. Each of FILES is NAME=PATH;
# a PATH that is a folder gives its shader files, with NAME in front of their names.
function(glbeam_embed target function)
  cmake_parse_arguments(arg "" "" "FILES;DEPENDS" ${ARGN})
  list(TRANSFORM arg_FILES REPLACE "^[^=]*=(.*)$" "\\1" OUTPUT_VARIABLE paths)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  if(NOT arg_DEPENDS)
    set(arg_DEPENDS ${paths})
  endif()
  add_custom_command(
    OUTPUT ${output}
    COMMAND glbeam_embedder ${output} ${function} ${arg_FILES}
    DEPENDS glbeam_embedder ${arg_DEPENDS}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES
    COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
