#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "common/cell_box.h"
#include "common/plan/lattice.h"

namespace cumulo {

// The cells that go into a field file.
struct View {
  CellBox box;
  // The axes along which the image has no thickness.
  std::array<bool, 3> flat = {};
};

// Where a file's cells lie, on any level.
struct Cutout {
  Bounds bounds;
  int stride = 1;
};

// The number of a cutout's cells on all levels but the coarsest.
using FinerCells = std::function<double(const Cutout&)>;

// `lattice` covers the whole domain.
View ViewOf(const Cutout& cutout, const Lattice& lattice);

// `fields`, a slice or a box.
struct SeriesPlan {
  // Of its index, less ".pvd".
  std::string name;
  // Its path in the case.
  std::string setting;
  // In s; infinite for the last state alone.
  double every;
  std::vector<v1::Quantity> quantities;
  Cutout cutout;
};

// The settings of the field files, with their defaults filled in.
v1::Output OutputOf(const v1::Case& spec);

// Where the averaging window starts, in s.
double AverageFrom(const v1::Time& time);

// These are for a checked case.
std::vector<SeriesPlan> ListSeries(const v1::Case& spec, const Lattice& lattice);
Cutout CutoutOfMeans(const v1::Case& spec, const Lattice& lattice);

bool Holds(const v1::MeanOutput& means, v1::MeanOutput::Mean mean);
// Whether the means need the velocity's covariances.
bool NeedsProducts(const v1::MeanOutput& means);

// Of each array, of which `scalars` stands for one or two a scalar.
int ComponentsOf(v1::Quantity quantity);
int ComponentsOf(v1::MeanOutput::Mean mean);

}  // namespace cumulo
