find_file(CUMULO_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)

cumulo_library(output
  SOURCES
    canvas.cc
    field_series.cc
    flow_picture.cc
    font.cc
    history.cc
    loads.cc
    result_folder.cc
    results.cc
    shedding.cc
    speed_map.cc
    statistics.cc
  PUBLIC cumulo_base
  PRIVATE cumulo_case cumulo_system Boost::headers PNG::PNG)
set_source_files_properties(font.cc PROPERTIES
  COMPILE_DEFINITIONS CUMULO_FONT="${CUMULO_FONT}"
  OBJECT_DEPENDS ${CUMULO_FONT})
