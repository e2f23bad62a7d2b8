#pragma once

#include <vector>

#include "worker/grid/layout.h"
#include "worker/grid/surfaces.h"
#include "worker/kernels/measure/wall_sites.h"

namespace cumulo {

// A site's share in the area of a facet.
struct SiteShare {
  int site;
  float share;
};

// How the facets of a surface's file get their values. The flow is found at sites, which are at
// most a cell apart, so the cost follows the grid and not the number of triangles.
struct SurfaceMap {
  int patch = 0;
  // By facet, wound so that the normal points into the fluid: polygons or, in a 2D case, lines.
  Stencils<Vec3> corners;
  // By facet. A dry one has none.
  Stencils<SiteShare> shares;
  // With the true distances, and as if the wall were at rest.
  std::vector<WallSite> sites;
  // Both by site.
  std::vector<Vec3> places;
  Stencils<WeightedCell> stencils;
};

// What a surface map is made from.
struct Scenery {
  const v1::Case& spec;
  const Scene& scene;
  const std::vector<Surface>& surfaces;
  const Layout& layout;
};

SurfaceMap MapSurface(const v1::SurfaceOutput& output, const Scenery& scenery);

}  // namespace cumulo
