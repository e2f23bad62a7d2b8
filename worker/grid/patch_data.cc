#include "worker/grid/patch_data.h"

#include "worker/grid/law_cells.h"
#include "worker/grid/link_velocities.h"

namespace cumulo {
namespace {

// In cells, over a cell's own links. A radius of five cells bends by about kSmoothBend.
constexpr double kSmoothBend = 0.2;
constexpr double kFlatBend = 1e-3;

}  // namespace

int CountDataRows(const PatchTile& tile, const Condition& condition) {
  if (tile.rule == Rule::kSlip) return 0;
  const DataRows layout(tile, std::popcount(tile.directions));
  return layout.motion + (tile.driven   ? 1 + condition.all_modes()
                          : tile.moving ? 1
                                        : 0) *
                             layout.in_motion;
}

TileData::TileData(const PatchTile& tile, std::span<float> all)
    : tile_(tile),
      layout_(tile, std::popcount(tile.directions)),
      rows_(all.subspan(size_t{tile.first_data_row} * kTileCells)) {}

absl::Status TileData::FillLane(int lane, const Grid& grid, const CutCell& cell,
                                const CutLinks& cut, const Surface& surface, Condition& condition,
                                double velocity_unit) {
  const std::span<const CutLink> links = cut.Of(cell);
  const Lattice& lattice = grid.lattice();
  const auto put = [&](int row, double value) { At(row, lane) = static_cast<float>(value); };
  const auto for_each_own = [&](const auto& visit) {
    for (const CutLink& link : links) {
      if (link.patch == tile_.patch) visit(link, RowOf(tile_.directions, link.direction));
    }
  };
  for (int axis = 0; axis < 3; ++axis)
    put(DataRows::kPosition + axis,
        cell.at[axis] + lattice.offset[axis] + 0.5 - lattice.across[axis] / 2.);
  for_each_own([&](const CutLink& link, int row) {
    const float fraction = tile_.rule != Rule::kOutlet ? link.fraction
                           : link.paired               ? kPassedLink
                                                       : kKeptLink;
    reinterpret_cast<Fraction*>(&At(DataRows::kFractions, 0))[row * kTileCells + lane] =
        std::max(1L, std::lround(fraction * kFractionUnits));
  });
  if (tile_.rule == Rule::kSlidingWall)
    FillOrientation(lane, grid, cell, cut, surface, condition.law);

  for (int mode = 0; tile_.moving && mode < condition.all_modes(); ++mode) {
    const LinkVelocities found = FindLinkVelocities(
        lattice, cell.at, links, tile_.patch, tile_.rule == Rule::kInlet && !surface.is_opening(),
        [&](const Vec3& point) { return condition.VelocityAt(mode, point) / velocity_unit; });
    if (!std::isfinite(Norm(found.mean))) {
      return NotFinite(KindPath(surface.boundary, surface.field) + ".velocity",
                       lattice.Center(cell.at), lattice.dimensions);
    }
    for (int axis = 0; axis < 3; ++axis) put(FirstRowOf(mode) + axis, found.mean[axis]);
    for_each_own([&](const CutLink& link, int row) {
      put(FirstRowOf(mode) + 3 + row, found.along[link.direction]);
    });
  }
  return absl::OkStatus();
}

void TileData::FillOrientation(int lane, const Grid& grid, const CutCell& cell, const CutLinks& cut,
                               const Surface& surface, const WallLaw& law) {
  const WallView view = ViewWall(cut.Of(cell), tile_.patch);
  for (int axis = 0; axis < 3; ++axis)
    At(layout_.normal + axis, lane) = static_cast<float>(view.normal[axis]);
  // Attached 2D flow round a curved body has nothing to fix its circulation, and drifts.
  const bool flat_only = grid.lattice().dimensions == 2 && law.kind == WallLaw::kAuto;
  const bool edge = IsLayered(surface, law) && (view.bend > (flat_only ? kFlatBend : kSmoothBend) ||
                                                IsBesideRidge(grid, cut, cell, view.normal));
  const LawCells cells = FindLawCells(grid, cell.id, view.normal, view.distance, surface, law);
  const Vec3 along = edge ? FindEdgeDirection(grid, cut, cell.at, view.normal) : Vec3();
  for (int axis = 0; tile_.edged && axis < 3; ++axis) {
    At(layout_.normal + 6 + axis, lane) = static_cast<float>(along[axis]);
  }
  At(layout_.normal + 3, lane) = edge ? 0 : cells.distance;
  At(layout_.normal + 4, lane) = cells.outer_distance;
  At(layout_.normal + 5, lane) = std::bit_cast<float>(cells.outer);
}

double TileData::Inflow(int mode) const {
  double inflow = 0;
  ForEachRow(tile_.directions, [&](auto out, int row) {
    for (int lane = 0; lane < kTileCells; ++lane)
      inflow -= 6 * Weight(out) * At(FirstRowOf(mode) + 3 + row, lane);
  });
  return inflow;
}

void TileData::Mix(int mode, double own, double steady) {
  for (int row = 0; row < layout_.in_motion; ++row) {
    for (int lane = 0; lane < kTileCells; ++lane) {
      float& value = At(FirstRowOf(mode) + row, lane);
      value = static_cast<float>(own * value + steady * At(FirstRowOf(0) + row, lane));
    }
  }
}

}  // namespace cumulo
