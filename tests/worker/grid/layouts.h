#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/status.h"
#include "worker/grid/layout.h"

namespace cumulo {

// A case's geometry on its grid.
struct LaidOut : LevelLayout {
  Scene scene;
  std::vector<Surface> surfaces;

  const Surface& Named(const std::string& name) const;
  std::vector<std::string> Names() const;
  std::vector<std::string> Warnings() const;
  // Visits the links of one surface, with the point where each meets it.
  void ForEachLink(const std::string& name,
                   const std::function<void(const CutLink&, const Vec3&)>& visit) const;
  int CountLinks(const std::string& name) const;
  // Its area as the links see it.
  double Area(const std::string& name) const;
  double FluidVolume() const;
  // The fluid cells that open links lead to from the cell that holds a point, found cell by cell.
  int64_t CountReached(const Vec3& point) const;
};

// The contents of files, by name.
using Files = std::map<std::string, std::string>;

// `yaml` needs no fluid and no time. Checks what the kernels rely on.
absl::StatusOr<LaidOut> LayOut(const std::string& yaml, const Files& files = {});

// A unit cube of 16 cells a side: with no faces, periodic, and a duct along x.
inline std::string Periodic(const std::string& axes = "x, y, z") {
  return "domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.0625, periodic: [" + axes + "]}\n";
}
inline std::string Dry() { return Periodic(""); }
inline std::string Duct(const std::string& x_min, const std::string& sides = "wall") {
  return Dry() + "boundaries: {x_min: " + x_min + ", x_max: outlet, y_min: " + sides +
         ", y_max: " + sides + ", z_min: " + sides + ", z_max: " + sides + "}\n";
}
inline constexpr char kInlet[] = "{inlet: {velocity: [1, 0, 0]}}";

}  // namespace cumulo
