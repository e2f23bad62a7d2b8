cumulo_library(grid
  SOURCES
    cell_set.cc closed_faces.cc conditions.cc contacts.cc cut_links.cc duct_flow.cc gauges.cc grid.cc law_cells.cc
    layout.cc link_tables.cc link_tracer.cc link_velocities.cc mend_links.cc motion.cc open_faces.cc
    patch_data.cc pockets.cc regions.cc seams.cc sections.cc sight.cc solid_pieces.cc solids.cc stencil.cc
    surface_map.cc surface_pieces.cc surfaces.cc survey.cc territory.cc
  PUBLIC cumulo_geometry cumulo_plan
  PRIVATE Boost::headers Eigen3::Eigen TBB::tbb)
