#include "worker/solver/steadiness.h"

#include <cmath>

#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

constexpr int64_t kMostCells = 1 << 15;
constexpr char kSection[] = "steadiness";

// The time that the flow takes to pass the reference length or, if that is shorter, that viscosity
// takes to cross it. With no such length, it is the domain's narrowest between faces.
double CharacteristicSteps(const Setup& setup) {
  const Plan& plan = setup.plan;
  const v1::Reference& reference = setup.resolved.reference();
  double length = std::ranges::max(plan.lattice.size);
  for (int axis = 0; axis < 3; ++axis) {
    if (!plan.lattice.periodic[axis]) length = std::min<double>(length, plan.lattice.size[axis]);
  }
  if (reference.has_length()) length = reference.length() / plan.units.length;
  const double speed = reference.has_velocity() ? reference.velocity() / plan.units.velocity()
                                                : plan.timing.expected_speed;
  return std::min({length / speed, length * length / plan.viscosity, 1e15});
}

std::vector<CellId> ScatterCells(const Grid& grid) {
  const int64_t lattice_cells = grid.lattice().cells();
  const int64_t wanted = std::min(kMostCells, grid.fluid_cells());
  std::vector<CellId> cells;
  for (int64_t i = 0; i < 2 * lattice_cells && std::ssize(cells) < wanted; ++i) {
    if (const CellId id = grid.IdOf(ScatteredCell(grid.lattice(), i)); id != 0) cells.push_back(id);
  }
  return cells;
}

Vec3 VelocityOf(const Flow<float>& flow) { return Vec3::From(std::span(flow.velocity.at)); }

}  // namespace

Steadiness::Steadiness(Device& device, const Setup& setup, int64_t sample_interval)
    : device_(device),
      tolerance_(setup.resolved.time().has_stop_when_steady()
                     ? setup.resolved.time().stop_when_steady()
                     : -1),
      interval_(sample_interval *
                std::max<int64_t>(1, std::llround(CharacteristicSteps(setup) / sample_interval))),
      ramp_steps_(setup.plan.timing.ramp_steps),
      cells_(device, tolerance_ < 0 ? std::vector<CellId>() : ScatterCells(*setup.grid)),
      flows_(device, cells_.size()) {}

int64_t Steadiness::NextCheck(int64_t step) const {
  return tolerance_ < 0 ? std::numeric_limits<int64_t>::max() : (step / interval_ + 1) * interval_;
}

void Steadiness::Check(const Level& level) {
  if (static_cast<double>(level.step()) < ramp_steps_ || cells_.size() == 0) return;
  device_.Launch(level.Read(cells_, cells_.size(), flows_));
  std::vector<Flow<float>> now(flows_.size());
  flows_.Download(now);
  double change = 0;
  double size = 0;
  for (size_t i = 0; i < earlier_.size(); ++i) {
    const Vec3 difference = VelocityOf(now[i]) - VelocityOf(earlier_[i]);
    change += Dot(difference, difference);
    size += Dot(VelocityOf(now[i]), VelocityOf(now[i]));
  }
  if (!earlier_.empty()) change_ = change == 0 ? 0 : std::sqrt(change / size);
  earlier_ = std::move(now);
}

void Steadiness::Save(CheckpointWriter& writer) const {
  if (earlier_.empty()) return;
  writer.AddValues(kSection, earlier_);
  writer.AddValues("steadiness_change", std::vector{change_});
}

absl::Status Steadiness::Load(const CheckpointReader& reader) {
  if (tolerance_ < 0 || !reader.Has(kSection)) return absl::OkStatus();
  std::vector<double> change(1);
  CUMULO_RETURN_IF_ERROR(reader.ReadValues("steadiness_change", change));
  change_ = change[0];
  earlier_.resize(cells_.size());
  return reader.ReadValues(kSection, earlier_);
}

}  // namespace cumulo
