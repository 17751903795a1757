# The distribution installs glad for its own Python, which need not be the first on the path.
find_program(GLBEAM_GLAD_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python that has glad 2")
set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${GLBEAM_GLAD_PYTHON} -E -m glad --quiet --reproducible --api gl:core=4.5
          --extensions GL_NV_gpu_shader5,GL_NV_shader_buffer_load,GL_NV_shader_buffer_store,GL_KHR_shader_subgroup,GL_NVX_gpu_memory_info,GL_ATI_meminfo
          --out-path ${glad_dir} c
  COMMENT "Generating the OpenGL loader")
add_library(glbeam_glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glbeam_glad SYSTEM PUBLIC ${glad_dir}/include)
target_compile_options(glbeam_glad PRIVATE -O0)

glbeam_library(glbeam_gl glbeam_glad glbeam_os)

file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
file(GLOB meta_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/meta/*.meta)
glbeam_embed(glbeam_gl embedded_shaders
  FILES =${PROJECT_SOURCE_DIR}/shaders generated/=${PROJECT_BINARY_DIR}/generated
  DEPENDS ${shader_files} ${meta_files} glbeam_meta glbeam_generate)
