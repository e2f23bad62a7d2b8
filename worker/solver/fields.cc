#include "worker/solver/fields.h"

#include <cmath>

#include "worker/solver/divergence.h"
#include "worker/solver/transfer.h"

namespace cumulo {

Field EmptyField(const Setup& setup, const CellBox& box) {
  const Lattice& lattice = setup.plan.lattice;
  Field field;
  field.dimensions = lattice.dimensions;
  field.size = box.size;
  field.origin = lattice.origin + lattice.cell_size * Vec3::From(box.first);
  field.cell_size = lattice.cell_size;
  field.velocity.resize(3 * field.cells());
  field.pressure.resize(field.cells());
  field.solid.resize(field.cells());
  tbb::parallel_for(size_t{0}, field.cells(), [&](size_t i) {
    field.solid[i] = setup.grid->IdOf(box.CellAt(static_cast<int64_t>(i))) == 0 ? 1 : 0;
  });
  return field;
}

absl::StatusOr<Field> ReadField(Device& device, const Setup& setup, const Level& level,
                                const CellBox& box, double mean_density) {
  const Lattice& lattice = setup.plan.lattice;
  const Units& units = setup.plan.units;
  Transfer transfer(device, *setup.grid, box);
  Field field = EmptyField(setup, box);
  field.time = setup.plan.TimeOf(level.step());
  FirstFault fault;
  while (!fault && transfer.Next()) {
    transfer.Read(device, level);
    transfer.InParallel([&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        if (!transfer.IsFluid(i)) continue;
        const Flow<float>& flow = transfer.FlowAt(i);
        field.pressure[i] = static_cast<float>(units.Pressure(flow.excess_density - mean_density));
        for (int axis = 0; axis < lattice.dimensions; ++axis) {
          field.velocity[3 * i + axis] = static_cast<float>(flow.velocity[axis] * units.velocity());
        }
        if (!IsSound(Dot(flow.velocity, flow.velocity)) || !std::isfinite(field.pressure[i]))
          fault.Note(i);
      }
    });
  }
  if (fault) return Diverged(setup, level.step(), box.CellAt(fault.index()));
  return field;
}

CellBox ChooseSlice(const Setup& setup) {
  const Lattice& lattice = setup.plan.lattice;
  const v1::Reference& reference = setup.resolved.reference();
  // The plane of drag and lift, unless the flow is a thin slab across it.
  const Vec3 side =
      Cross(Vec3::From(reference.lift_direction()), Vec3::From(reference.drag_direction()));
  int normal = 2;
  for (int axis = 0; axis < 2; ++axis) {
    if (std::abs(side[axis]) > std::abs(side[normal])) normal = axis;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const bool spanned = std::ranges::any_of(setup.resolved.bodies(), [&](const v1::Body& body) {
      return body.has_cylinder() && !body.cylinder().has_length() &&
             std::abs(Normalized(Vec3::From(body.cylinder().axis()))[axis]) > 0.99;
    });
    const bool thin = lattice.periodic[axis] && 2 * lattice.size[axis] < lattice.size[normal];
    if (spanned || thin) normal = axis;
  }
  if (lattice.dimensions == 2) normal = 2;

  CellBox slice = {{}, lattice.size};
  const auto plane = static_cast<int>(std::lround(lattice.Coordinates(setup.focus)[normal]));
  slice.first[normal] = std::clamp(plane, 0, lattice.size[normal] - 1);
  slice.size[normal] = 1;
  return slice;
}

}  // namespace cumulo
