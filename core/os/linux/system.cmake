find_package(OpenGL REQUIRED COMPONENTS EGL)
target_link_libraries(glbeam_os PRIVATE OpenGL::EGL)

function(glbeam_export target prefix)
  set(map ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${map} CONTENT "{ global: ${prefix}*; local: *; };\n")
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--version-script=${map})
endfunction()
