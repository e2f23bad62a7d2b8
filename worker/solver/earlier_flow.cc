#include "worker/solver/earlier_flow.h"

#include <cmath>

#include "worker/output/field_reader.h"
#include "worker/solver/mapped_file.h"
#include "worker/solver/resume.h"

namespace cumulo {
namespace {

constexpr char kField[] = "initial.from";

absl::StatusOr<Field> ReadEither(const std::filesystem::path& path) {
  CUMULO_ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(path));
  if (!CheckpointReader::Recognizes(file.bytes())) return ParseField(file.bytes());
  CUMULO_ASSIGN_OR_RETURN(const CheckpointReader reader, CheckpointReader::Parse(file.bytes()));
  return FieldOf(reader);
}

}  // namespace

absl::StatusOr<EarlierFlow> EarlierFlow::Read(const std::filesystem::path& file,
                                              const Lattice& lattice) {
  absl::StatusOr<Field> read = ReadEither(file);
  if (!read.ok()) return CaseError(kField, std::string(read.status().message()));
  EarlierFlow flow;
  const Field& field = flow.field_ = *std::move(read);
  if (field.dimensions > lattice.dimensions)
    return CaseError(kField, "a 2D case cannot start from a 3D flow");
  for (int axis = 0; axis < field.dimensions; ++axis) {
    const double length = field.size[axis] * field.cell_size;
    if (!(field.origin[axis] < lattice.domain.max[axis] &&
          field.origin[axis] + length > lattice.domain.min[axis])) {
      return CaseError(kField, "that flow lies outside this domain");
    }
    const double period = lattice.size[axis] * lattice.cell_size;
    flow.periodic_[axis] = lattice.periodic[axis] && std::abs(length - period) < 1e-5 * period;
  }
  double fluid = 0;
  double squares = 0;
  for (size_t i = 0; i < field.cells(); ++i) {
    if (field.solid[i] != 0) continue;
    const double speed = Norm(Vec3::From(std::span(field.velocity).subspan(3 * i, 3)));
    flow.top_speed_ = std::max(flow.top_speed_, speed);
    flow.mean_pressure_ += field.pressure[i];
    squares += speed * speed;
    ++fluid;
  }
  flow.mean_pressure_ /= fluid;
  if (!std::isfinite(flow.mean_pressure_ + squares))
    return CaseError(kField, "that field holds no valid flow");
  return flow;
}

EarlierFlow::Value EarlierFlow::At(const Vec3& point) const {
  const Vec3 at = (point - field_.origin) / field_.cell_size - Vec3{0.5, 0.5, 0.5};
  Value sum;
  double fluid = 0;
  for (int corner = 0; corner < 8; ++corner) {
    size_t index = 0;
    double weight = 1;
    for (int axis = 2; axis >= 0; --axis) {
      const int upper = corner >> axis & 1;
      const double n = field_.size[axis];
      const double cell = std::floor(at[axis]) + upper;
      weight *= 1 - std::abs(cell - at[axis]);
      const double inside =
          periodic_[axis] ? cell - n * std::floor(cell / n) : std::clamp(cell, 0., n - 1);
      index = index * field_.size[axis] + static_cast<size_t>(inside);
    }
    if (field_.solid[index] != 0) continue;
    sum.velocity += weight * Vec3::From(std::span(field_.velocity).subspan(3 * index, 3));
    sum.pressure += weight * (field_.pressure[index] - mean_pressure_);
    fluid += weight;
  }
  if (fluid > 0) sum.pressure /= fluid;
  return sum;
}

}  // namespace cumulo
