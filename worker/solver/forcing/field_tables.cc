#include "worker/solver/forcing/field_tables.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "common/case/frame.h"
#include "common/case/scalars.h"

namespace cumulo {
namespace {

class FieldLister {
 public:
  FieldLister(const v1::Case& spec, const Plan& plan, const Grid& grid)
      : plan_(plan),
        grid_(grid),
        pivot_(plan.lattice.Coordinates(Frame::Of(spec).center)),
        everywhere_(spec.has_flow_control() || spec.has_rotating_frame() || IsBuoyant(spec)) {}

  // Adds the tiles of a row along x.
  absl::Status AddRow(int y, int z, VectorFormula& formula, FieldTables& tables) const {
    for (int x = 0; x < plan_.lattice.size[0]; x += kTileCells) {
      CUMULO_RETURN_IF_ERROR(AddTile({x, y, z}, formula, tables));
    }
    return absl::OkStatus();
  }

 private:
  absl::Status AddTile(const Int3& first, VectorFormula& formula, FieldTables& tables) const {
    RowTile tile = {};
    std::array<CellId, kTileCells> cells = {};
    std::array<float, 3 * kTileCells> values = {};
    bool acts = everywhere_;
    for (int lane = 0; lane < std::min(kTileCells, plan_.lattice.size[0] - first[0]); ++lane) {
      const Int3 cell = {first[0] + lane, first[1], first[2]};
      cells[lane] = grid_.IdOf(cell);
      if (cells[lane] == 0) continue;
      tile.fluid |= 1U << lane;
      if (grid_.Owns(cells[lane])) tile.owned |= 1U << lane;
      if (formula.constant()) continue;
      const Vec3 point = plan_.lattice.Center(cell);
      const Vec3 value = formula(point) / plan_.units.acceleration();
      if (!std::isfinite(Norm(value))) {
        return NotFinite("acceleration", point, plan_.lattice.dimensions);
      }
      acts |= value != Vec3{};
      for (int axis = 0; axis < 3; ++axis) {
        values[ForceField::PlaceOf(lane, axis)] = static_cast<float>(value[axis]);
      }
    }
    if (tile.fluid == 0 || !acts) return absl::OkStatus();
    for (int axis = 0; axis < 3; ++axis) {
      tile.position[axis] = static_cast<float>(first[axis] - pivot_[axis]);
    }
    tables.tiles.push_back(tile);
    tables.cells.insert(tables.cells.end(), cells.begin(), cells.end());
    if (formula.constant()) return absl::OkStatus();
    tables.accelerations.insert(tables.accelerations.end(), values.begin(), values.end());
    return absl::OkStatus();
  }

  const Plan& plan_;
  const Grid& grid_;
  Vec3 pivot_;
  bool everywhere_;
};

}  // namespace

absl::StatusOr<FieldTables> ListField(const v1::Case& spec, const Plan& plan, const Grid& grid) {
  if (!HasForceField(spec)) return FieldTables{};
  CUMULO_ASSIGN_OR_RETURN(const VectorFormula formula, AccelerationOf(spec));
  tbb::enumerable_thread_specific<VectorFormula> copies(formula);
  const FieldLister lister(spec, plan, grid);
  const Int3& size = plan.lattice.size;
  std::vector<FieldTables> planes(size[2]);
  std::vector<absl::Status> results(size[2]);
  tbb::parallel_for(0, size[2], [&](int z) {
    for (int y = 0; y < size[1] && results[z].ok(); ++y) {
      results[z] = lister.AddRow(y, z, copies.local(), planes[z]);
    }
  });
  for (const absl::Status& result : results) CUMULO_RETURN_IF_ERROR(result);

  FieldTables tables;
  const auto join = [&](auto list) {
    size_t count = 0;
    for (const FieldTables& plane : planes) count += (plane.*list).size();
    (tables.*list).reserve(count);
    for (FieldTables& plane : planes) {
      const auto part = std::move(plane.*list);
      (tables.*list).insert((tables.*list).end(), part.begin(), part.end());
    }
  };
  join(&FieldTables::tiles);
  join(&FieldTables::cells);
  join(&FieldTables::accelerations);
  return tables;
}

}  // namespace cumulo
