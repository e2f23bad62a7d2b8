cumulo_library(output
  SOURCES
    csv.cc
    drift.cc
    field_reader.cc
    field_series.cc
    flow_picture.cc
    history.cc
    host_array.cc
    image.cc
    loads.cc
    poly_data.cc
    result_folder.cc
    results.cc
    shedding.cc
    speed_map.cc
    statistics.cc
    vtk_array.cc
  PUBLIC cumulo_base cumulo_picture
  PRIVATE pugixml::pugixml cumulo_case cumulo_system Boost::headers TBB::tbb ZLIB::ZLIB)
