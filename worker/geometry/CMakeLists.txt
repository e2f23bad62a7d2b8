cumulo_library(geometry
  SOURCES
    ends.cc input_file.cc outline.cc primitives.cc scene.cc section.cc triangle.cc
    mesh/box_tree.cc mesh/child_process.cc mesh/cracks.cc mesh/edges.cc mesh/formats.cc
    mesh/mesh_body.cc mesh/mesh_shape.cc mesh/normals.cc mesh/obj.cc mesh/parts.cc mesh/placement.cc
    mesh/ply.cc mesh/repair.cc mesh/stl.cc mesh/triangles.cc mesh/words.cc
    voxels/image_file.cc voxels/voxel_body.cc voxels/voxel_shape.cc
  PUBLIC cumulo_base
  PRIVATE cumulo_case cumulo_plan absl::flat_hash_map absl::inlined_vector
          Boost::headers PkgConfig::tinyobjloader TBB::tbb)
set_source_files_properties(mesh/obj.cc PROPERTIES COMPILE_DEFINITIONS TINYOBJLOADER_USE_DOUBLE)
