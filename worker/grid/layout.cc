#include "worker/grid/layout.h"

#include "worker/grid/pockets.h"
#include "worker/grid/survey.h"

namespace cumulo {
namespace {

void MakeSeams(Layout& layout) {
  for (size_t index = 1; index < layout.levels.size(); ++index) {
    LevelLayout &coarse = layout.levels[index - 1], &fine = layout.levels[index];
    fine.from_coarser = MakeSeam(*coarse.grid, coarse.sight(), *fine.grid);
    coarse.from_finer = MakeSeam(*fine.grid, fine.sight(), *coarse.grid);
  }
}

// A gap that only one level sees ends at the seam. Returns whether there was any.
bool CloseOrphans(const std::vector<Surface>& surfaces, Layout& layout) {
  bool any = false;
  for (LevelLayout& level : layout.levels) {
    if (level.from_coarser.orphans.empty() && level.from_finer.orphans.empty()) continue;
    for (const Seam* seam : {&level.from_coarser, &level.from_finer}) {
      for (const auto [x, y, z] : seam->orphans) level.solids->Fill(y, z, {x, x + 1}, 0);
    }
    *level.grid = Grid(*level.solids, level.grid->shape(), level.grid->concurrent_runs());
    level.cut = FindCutLinks(*level.grid, *level.solids, surfaces);
    any = true;
  }
  return any;
}

}  // namespace

absl::StatusOr<Layout> LayOut(const v1::Case& spec, const Lattice& coarsest, const Scene& scene,
                              const std::vector<Surface>& surfaces, const Bricklayer& bricklayer,
                              std::vector<v1::Warning>& warnings) {
  Layout layout;
  CUMULO_ASSIGN_OR_RETURN(layout.territories, DivideDomain(spec, coarsest, scene));
  for (const auto& territory : layout.territories) {
    auto solids = std::make_unique<Solids>(territory, scene);
    auto grid = std::make_shared<Grid>(*solids, bricklayer.shape(territory->lattice),
                                       bricklayer.concurrent_runs);
    layout.levels.push_back({std::move(solids), std::move(grid)});
  }
  CUMULO_RETURN_IF_ERROR(CheckSolids(layout, surfaces));
  CUMULO_RETURN_IF_ERROR(bricklayer.check(layout));
  for (LevelLayout& level : layout.levels) {
    level.cut = FindCutLinks(*level.grid, *level.solids, surfaces);
  }
  CUMULO_RETURN_IF_ERROR(CheckBodies(layout, scene, surfaces));
  MakeSeams(layout);
  if (CloseOrphans(surfaces, layout)) MakeSeams(layout);
  CUMULO_ASSIGN_OR_RETURN(const bool dropped, DropPockets(surfaces, layout, warnings));
  if (dropped) MakeSeams(layout);
  CUMULO_RETURN_IF_ERROR(CheckFaces(layout, surfaces));
  return layout;
}

}  // namespace cumulo
