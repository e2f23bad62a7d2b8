#include "worker/solver/instruments/steadiness.h"

#include <absl/strings/str_format.h>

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
  const int64_t wanted = std::min(kMostCells, grid.owned_cells());
  std::vector<CellId> cells;
  for (int64_t i = 0; i < 2 * lattice_cells && std::ssize(cells) < wanted; ++i) {
    if (const CellId id = grid.IdOf(ScatteredCell(grid.lattice(), i)); grid.Owns(id))
      cells.push_back(id);
  }
  return cells;
}

Vec3 VelocityOf(const Flow<float>& flow) { return Vec3::From(std::span(flow.velocity.at)); }

class Steadiness : public Instrument {
 public:
  explicit Steadiness(const Rig& rig)
      : rig_(rig),
        interval_(rig.schedule.sample_interval() *
                  std::max<int64_t>(1, std::llround(CharacteristicSteps(rig.setup) /
                                                    rig.schedule.sample_interval()))),
        flows_(rig.device, std::min(kMostCells, rig.setup.CountCells())) {
    for (const Level& level : rig.nest.levels()) {
      count_ += cells_.emplace_back(rig.device, ScatterCells(level.grid())).size();
    }
  }

  int64_t NextStop(int64_t step) const override { return (step / interval_ + 1) * interval_; }

  absl::Status Stop() override {
    const int64_t step = rig_.nest.step();
    const bool started = static_cast<double>(step) >= rig_.setup.plan.timing.ramp_steps;
    if (started && step % interval_ == 0 && count_ > 0) Check();
    return absl::OkStatus();
  }

  bool steady() const override { return change_ <= rig_.setup.resolved.time().stop_when_steady(); }

  void Summarize(Ending ending, v1::Summary& summary) const override {
    if (ending != Ending::kEndTime) return;
    *summary.add_warnings() = MakeWarning(
        "not_steady", absl::StrFormat("the flow was not steady by the end: its last change in one "
                                      "characteristic time was %.2g; run for longer, unless it is "
                                      "unsteady by nature",
                                      std::min(change_, 1.)));
  }

  void Save(CheckpointWriter& writer) const override {
    if (earlier_.empty()) return;
    writer.AddValues(kSection, earlier_);
    writer.AddValues("steadiness_change", std::vector{change_});
  }

  absl::Status Load(const CheckpointReader& reader) override {
    if (!reader.Has(kSection)) return absl::OkStatus();
    std::vector<double> change(1);
    CUMULO_RETURN_IF_ERROR(reader.ReadValues("steadiness_change", change));
    change_ = change[0];
    earlier_.resize(count_ * (1 + rig_.setup.plan.scalars.size()));
    return reader.ReadValues(kSection, earlier_);
  }

 private:
  // The flow in all cells, and then the same with each scalar.
  std::vector<Flow<float>> Read() {
    std::vector<Flow<float>> now;
    for (int scalar = -1; scalar < std::ssize(rig_.setup.plan.scalars); ++scalar) {
      for (const Level& level : rig_.nest.levels()) {
        const Buffer<CellId>& cells = cells_[level.number()];
        ReadFlow read = level.Read(cells, cells.size(), flows_);
        read.scalar = level.scalar_state(scalar);
        rig_.device.Launch(read);
        now.resize(now.size() + cells.size());
        flows_.Download(std::span(now).last(cells.size()));
      }
    }
    return now;
  }

  void Check() {
    std::vector<Flow<float>> now = Read();
    if (!earlier_.empty()) change_ = 0;
    for (size_t first = 0; first < earlier_.size(); first += count_) {
      // A scalar counts from its usual value at the start.
      const auto value = [&](const Flow<float>& flow) {
        return first == 0 ? VelocityOf(flow) : Vec3{flow.excess_density};
      };
      double change = 0;
      double size = 0;
      for (size_t i = first; i < first + count_; ++i) {
        const Vec3 difference = value(now[i]) - value(earlier_[i]);
        change += Dot(difference, difference);
        size += Dot(value(now[i]), value(now[i]));
      }
      if (change > 0) change_ = std::max(change_, std::sqrt(change / size));
    }
    earlier_ = std::move(now);
  }

  Rig rig_;
  int64_t interval_;
  // By level, and their number in all.
  std::vector<Buffer<CellId>> cells_;
  size_t count_ = 0;
  Buffer<Flow<float>> flows_;
  std::vector<Flow<float>> earlier_;
  // The relative change over the last characteristic time; infinite until it is known.
  double change_ = std::numeric_limits<double>::infinity();
};

}  // namespace

void AddSteadiness(const Rig& rig, InstrumentList& instruments) {
  if (!rig.setup.resolved.time().has_stop_when_steady()) return;
  instruments.push_back(std::make_unique<Steadiness>(rig));
}

}  // namespace cumulo
