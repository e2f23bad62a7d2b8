find_file(CUMULO_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)

cumulo_library(picture
  SOURCES canvas.cc font.cc scale.cc
  PUBLIC cumulo_base
  PRIVATE Boost::headers PNG::PNG)
set_source_files_properties(font.cc PROPERTIES
  COMPILE_DEFINITIONS CUMULO_FONT="${CUMULO_FONT}"
  OBJECT_DEPENDS ${CUMULO_FONT})
