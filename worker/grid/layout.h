#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "worker/grid/cut_links.h"
#include "worker/grid/seams.h"

namespace cumulo {

// One level's cells, and where its links meet the surfaces.
struct LevelLayout {
  Sight sight() const { return {*grid, *solids}; }

  std::unique_ptr<Solids> solids;
  std::shared_ptr<Grid> grid;
  CutLinks cut = {};
  // What fills its cells.
  Seam from_coarser = {}, from_finer = {};
};

// A case's fluid, on all its levels.
struct Layout {
  const Lattice& coarsest() const { return territories[0]->lattice; }

  // Calls visit(lattice, cell, its links) for the owned cells with cut links.
  template <class F>
  void ForEachCutCell(const F& visit) const {
    for (const LevelLayout& level : levels) {
      for (const CutCell& cell : level.cut.cells) {
        if (level.grid->Owns(cell.id)) visit(level.grid->lattice(), cell, level.cut.Of(cell));
      }
    }
  }

  // Both from the coarsest on.
  Territories territories;
  std::vector<LevelLayout> levels;
};

// What the device asks of a grid.
struct Bricklayer {
  std::function<BrickShape(const Lattice&)> shape;
  int concurrent_runs;
  // It may refuse the bricks, before the work on their links.
  std::function<absl::Status(const Layout&)> check;
};

// It refers to `scene`. What the grid loses of the case is a CaseError, or a warning.
absl::StatusOr<Layout> LayOut(const v1::Case& spec, const Lattice& coarsest, const Scene& scene,
                              const std::vector<Surface>& surfaces, const Bricklayer& bricklayer,
                              std::vector<v1::Warning>& warnings);

}  // namespace cumulo
