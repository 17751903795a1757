# `cmake --install` and the Debian package. Shaders and assets are inside the program.
include(GNUInstallDirs)

install(TARGETS glbeam)
install(FILES ${PROJECT_SOURCE_DIR}/assets/glbeam.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${PROJECT_SOURCE_DIR}/assets/glbeam.svg
  DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/stages DESTINATION ${CMAKE_INSTALL_DATADIR}/glbeam)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/glbeam)
# What is compiled into the program keeps its notice.
foreach(package fonts-dejavu-core libcli11-dev libeigen3-dev libglm-dev libimgui-dev nlohmann-json3-dev python3-glad)
  install(FILES /usr/share/doc/${package}/copyright
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The glbeam project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Real-time ultrasound beamformer for research")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Turns ultrasound channel data into images and volumes on any OpenGL 4.5 GPU,
in a window or without a display. It is not a medical device.")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so the linker's list does not show them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, hdf5-filter-plugin-blosc-serial")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "zenity")
set(CPACK_STRIP_FILES ON)
include(CPack)
