cumulo_library(grid
  SOURCES
    conditions.cc cut_links.cc duct_flow.cc grid.cc law_cells.cc link_tables.cc link_tracer.cc link_velocities.cc
    mend_links.cc motion.cc open_faces.cc patch_data.cc pockets.cc regions.cc solids.cc stencil.cc surfaces.cc
    survey.cc
    closed_faces.cc gauges.cc sections.cc sight.cc surface_map.cc surface_pieces.cc
  PUBLIC cumulo_geometry cumulo_plan
  PRIVATE Eigen3::Eigen TBB::tbb)
