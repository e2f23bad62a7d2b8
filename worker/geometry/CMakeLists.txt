cumulo_library(geometry
  SOURCES outline.cc primitives.cc scene.cc
  PUBLIC cumulo_base)
