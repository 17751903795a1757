# `cmake --install` and the packages. Shaders and assets are inside the program.
include(GNUInstallDirs)

install(TARGETS glbeam)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/stages DESTINATION ${CMAKE_INSTALL_DATADIR}/glbeam)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/glbeam)

set(CPACK_PACKAGE_CONTACT "The glbeam project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Real-time ultrasound beamformer for research")
set(CPACK_STRIP_FILES ON)

# What is compiled into the program keeps its notice.
function(glbeam_notice name file)
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${name} ${ARGN})
  install(FILES ${file} DESTINATION glbeam/notices RENAME ${name} COMPONENT python EXCLUDE_FROM_ALL ${ARGN})
endfunction()
foreach(package fonts-dejavu-core libcli11-dev libeigen3-dev libglm-dev libimgui-dev libstb-dev nlohmann-json3-dev
    python3-glad)
  glbeam_notice(${package} /usr/share/doc/${package}/copyright OPTIONAL)
endforeach()

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
include(${PROJECT_SOURCE_DIR}/packaging/${system}/package.cmake)
include(CPack)
