#include "worker/solver/fields.h"

#include <tbb/parallel_for.h>

#include <cmath>

#include "worker/solver/image_reader.h"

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
  CUMULO_ASSIGN_OR_RETURN(
      const Image image,
      ImageReader(device, setup, level)
          .Read({box}, {v1::QUANTITY_VELOCITY, v1::QUANTITY_PRESSURE}, mean_density));
  Field field = EmptyField(setup, box);
  field.time = setup.plan.TimeOf(level.step());
  std::ranges::copy(image.arrays[0].values, field.velocity.begin());
  std::ranges::copy(image.arrays[1].values, field.pressure.begin());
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
