glbeam_library(glbeam_render glbeam_model glbeam_gl)

find_file(GLBEAM_FONT DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF
  DOC "The font of the pictures and the window")
glbeam_embed(glbeam_render embedded_fonts FILES sans=${GLBEAM_FONT})
