#include "worker/solver/fields.h"

#include <cmath>

#include "worker/solver/image_reader.h"

namespace cumulo {

Field EmptyField(const Setup& setup, const Raster& raster) {
  const auto& [lattice, box] = raster;
  Field field;
  field.dimensions = lattice.dimensions;
  field.size = box.size;
  field.origin = lattice.origin + lattice.cell_size * Vec3::From(box.first);
  field.cell_size = lattice.cell_size;
  field.velocity.resize(3 * field.cells());
  field.pressure.resize(field.cells());
  field.solid.resize(field.cells(), 1);
  for (const LevelSetup& level : setup.levels) {
    const Sampling sampling(raster, level.grid->territory());
    sampling.ForEachOwned([&](int64_t to, int64_t from) {
      field.solid[to] = level.grid->IdOf(sampling.box().CellAt(from)) == 0 ? 1 : 0;
    });
  }
  return field;
}

absl::StatusOr<Field> ReadField(Device& device, const Setup& setup, const Nest& nest,
                                const Raster& raster, double mean_density) {
  CUMULO_ASSIGN_OR_RETURN(
      const Image image,
      ImageReader(device, setup, nest)
          .Read(raster, {v1::QUANTITY_VELOCITY, v1::QUANTITY_PRESSURE}, mean_density));
  Field field = EmptyField(setup, raster);
  field.time = setup.plan.TimeOf(nest.step());
  std::ranges::copy(image.arrays[0].values, field.velocity.begin());
  std::ranges::copy(image.arrays[1].values, field.pressure.begin());
  return field;
}

namespace {

int NormalOfSlice(const Setup& setup) {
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
  return lattice.dimensions == 2 ? 2 : normal;
}

// The first finer level with a margin, if the bodies are small beside the domain.
Bounds Surroundings(const Setup& setup) {
  const Bounds& domain = setup.plan.lattice.domain;
  const auto is_large = [&](const Bounds& body) {
    return 8 * Norm(body.max - body.min) > Norm(domain.max - domain.min);
  };
  if (setup.finest() == 0 || setup.bounds.empty() || std::ranges::any_of(setup.bounds, is_large))
    return domain;
  const Lattice& finer = setup.levels[1].plan.lattice;
  Bounds bounds = {finer.origin, finer.origin + finer.cell_size * Vec3::From(finer.size)};
  for (const Bounds& body : setup.bounds) {
    Include(bounds, body.min);
    Include(bounds, body.max);
  }
  return Grown(bounds, Norm(bounds.max - bounds.min) / 10);
}

}  // namespace

Raster ChooseSlice(const Setup& setup, bool close) {
  constexpr int kMostCellsAlong = 2400;
  const int normal = NormalOfSlice(setup);
  Bounds bounds = close ? Surroundings(setup) : setup.plan.lattice.domain;
  bounds.min[normal] = bounds.max[normal] = setup.focus[normal];
  for (int level = setup.finest();; --level) {
    const Lattice lattice = Refined(setup.resolved, setup.plan.lattice, level);
    const CellBox box = ViewOf({bounds}, lattice).box;
    if (level == 0 || std::ranges::max(box.size) <= kMostCellsAlong) return {lattice, box};
  }
}

}  // namespace cumulo
