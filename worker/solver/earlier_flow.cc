#include "worker/solver/earlier_flow.h"

#include <cmath>

#include "worker/output/field_reader.h"
#include "worker/solver/mapped_file.h"
#include "worker/solver/resume.h"

namespace cumulo {
namespace {

constexpr char kField[] = "initial.from";

absl::StatusOr<std::vector<Field>> ReadEither(const std::filesystem::path& path,
                                              const std::vector<std::string>& scalars) {
  CUMULO_ASSIGN_OR_RETURN(const MappedFile file, MappedFile::Open(path));
  if (CheckpointReader::Recognizes(file.bytes())) {
    CUMULO_ASSIGN_OR_RETURN(const CheckpointReader reader, CheckpointReader::Parse(file.bytes()));
    return FieldsOf(reader);
  }
  std::vector<Field> fields(1);
  CUMULO_ASSIGN_OR_RETURN(fields[0], ParseField(file.bytes(), scalars));
  return fields;
}

}  // namespace

EarlierFlow::Layer::Layer(Field flow, const Lattice& lattice) : field(std::move(flow)) {
  for (int axis = 0; axis < field.dimensions; ++axis) {
    const double period = lattice.size[axis] * lattice.cell_size;
    periodic[axis] = lattice.periodic[axis] &&
                     std::abs(field.size[axis] * field.cell_size - period) < 1e-5 * period;
  }
}

EarlierFlow EarlierFlow::Of(Field field, const Lattice& lattice) {
  EarlierFlow flow;
  flow.layers_.emplace_back(std::move(field), lattice);
  return flow;
}

absl::StatusOr<EarlierFlow> EarlierFlow::Read(const std::filesystem::path& file,
                                              const Lattice& lattice,
                                              const std::vector<std::string>& scalars) {
  absl::StatusOr<std::vector<Field>> read = ReadEither(file, scalars);
  if (!read.ok()) return CaseError(kField, std::string(read.status().message()));
  const Field& whole = read->front();
  if (whole.dimensions > lattice.dimensions)
    return CaseError(kField, "a 2D case cannot start from a 3D flow");
  for (int axis = 0; axis < whole.dimensions; ++axis) {
    if (!(whole.origin[axis] < lattice.domain.max[axis] &&
          whole.origin[axis] + whole.size[axis] * whole.cell_size > lattice.domain.min[axis])) {
      return CaseError(kField, "that flow lies outside this domain");
    }
  }

  EarlierFlow flow;
  double fluid = 0;
  double squares = 0;
  for (Field& level : *read) {
    const Field& field = flow.layers_.emplace_back(std::move(level), lattice).field;
    const double volume =
        std::pow(field.cell_size / flow.layers_[0].field.cell_size, field.dimensions);
    for (size_t i = 0; i < field.cells(); ++i) {
      if (field.solid[i] != 0) continue;
      const double speed = Norm(Vec3::From(std::span(field.velocity).subspan(3 * i, 3)));
      flow.top_speed_ = std::max(flow.top_speed_, speed);
      flow.mean_pressure_ += volume * field.pressure[i];
      squares += speed * speed;
      fluid += volume;
    }
  }
  flow.mean_pressure_ /= fluid;
  if (!std::isfinite(flow.mean_pressure_ + squares))
    return CaseError(kField, "that field holds no valid flow");
  CUMULO_RETURN_IF_ERROR(flow.FindRanges(scalars));
  return flow;
}

absl::Status EarlierFlow::FindRanges(const std::vector<std::string>& scalars) {
  for (const std::string& name : scalars) {
    if (!layers_[0].field.scalars.contains(name)) continue;
    auto& [low, high] = scalar_ranges_[name] = {kEndless, -kEndless};
    for (const Layer& layer : layers_) {
      const std::vector<float>& values = layer.field.scalars.at(name);
      for (size_t i = 0; i < values.size(); ++i) {
        if (layer.field.solid[i] != 0) continue;
        if (!std::isfinite(values[i]))
          return CaseError(kField, "that field holds no valid " + name);
        low = std::min<double>(low, values[i]);
        high = std::max<double>(high, values[i]);
      }
    }
  }
  return absl::OkStatus();
}

template <class F>
void EarlierFlow::Layer::ForEachAround(const Vec3& point, const F& visit) const {
  const Vec3 at = (point - field.origin) / field.cell_size - Vec3{0.5, 0.5, 0.5};
  for (int corner = 0; corner < 8; ++corner) {
    size_t index = 0;
    double weight = 1;
    for (int axis = 2; axis >= 0; --axis) {
      const int upper = corner >> axis & 1;
      const double n = field.size[axis];
      const double cell = std::floor(at[axis]) + upper;
      weight *= 1 - std::abs(cell - at[axis]);
      const double inside =
          periodic[axis] ? cell - n * std::floor(cell / n) : std::clamp(cell, 0., n - 1);
      index = index * field.size[axis] + static_cast<size_t>(inside);
    }
    if (field.solid[index] == 0) visit(index, weight);
  }
}

// Levels overlap, so one of them has all its cells about any point that is not at a wall.
std::pair<const EarlierFlow::Layer*, double> EarlierFlow::LayerAt(const Vec3& point) const {
  std::pair<const Layer*, double> best = {nullptr, 0};
  for (auto layer = layers_.rbegin(); layer != layers_.rend() && best.second < 0.999; ++layer) {
    double fluid = 0;
    layer->ForEachAround(point, [&](size_t /*index*/, double weight) { fluid += weight; });
    if (fluid > best.second) best = {&*layer, fluid};
  }
  return best;
}

EarlierFlow::Value EarlierFlow::At(const Vec3& point) const {
  const auto [layer, fluid] = LayerAt(point);
  if (layer == nullptr) return {};
  const Field& field = layer->field;
  Value sum;
  layer->ForEachAround(point, [&](size_t index, double weight) {
    sum.velocity += weight * Vec3::From(std::span(field.velocity).subspan(3 * index, 3));
    sum.pressure += weight * field.pressure[index];
  });
  return {sum.velocity, sum.pressure / fluid - mean_pressure_};
}

std::optional<double> EarlierFlow::ScalarAt(const std::string& name, const Vec3& point) const {
  const auto [layer, fluid] = LayerAt(point);
  if (layer == nullptr) return std::nullopt;
  const std::vector<float>& values = layer->field.scalars.at(name);
  double sum = 0;
  layer->ForEachAround(point, [&](size_t index, double weight) { sum += weight * values[index]; });
  return sum / fluid;
}

}  // namespace cumulo
