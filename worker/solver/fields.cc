#include "worker/solver/fields.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <cmath>

#include "worker/kernels/kernel.h"
#include "worker/solver/divergence.h"

namespace cumulo {
namespace {

// Moves the flow in a box of cells between host and device, in parts that take little memory.
class Transfer {
 public:
  Transfer(Device& device, const Grid& grid, const CellBox& box)
      : grid_(grid),
        box_(box),
        total_(int64_t{box.size[0]} * box.size[1] * box.size[2]),
        // A small grid's transfers must not add much to its memory.
        ids_(std::clamp<int64_t>(grid.lattice().cells() / 16, 1 << 12, 1 << 20)),
        flows_(ids_.size()),
        device_ids_(device, ids_.size()),
        device_flows_(device, ids_.size()) {}

  int64_t total() const { return total_; }
  Int3 CellAt(int64_t index) const {
    const int64_t row = index / box_.size[0];
    return {box_.first[0] + static_cast<int>(index % box_.size[0]),
            box_.first[1] + static_cast<int>(row % box_.size[1]),
            box_.first[2] + static_cast<int>(row / box_.size[1])};
  }

  // Moves on to the next part, if there is one.
  bool Next() {
    first_ += count_;
    count_ = std::min<int64_t>(ids_.size(), total_ - first_);
    InParallel([&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) ids_[i - first_] = grid_.IdOf(CellAt(i));
    });
    device_ids_.Upload(ids_);
    return count_ > 0;
  }

  // Calls visit(begin, end) on ranges of the part's indices in the box.
  template <class F>
  void InParallel(const F& visit) const {
    tbb::parallel_for(tbb::blocked_range<int64_t>(first_, first_ + count_, 1024),
                      [&](const auto& range) { visit(range.begin(), range.end()); });
  }
  bool IsFluid(int64_t index) const { return ids_[index - first_] != 0; }
  Flow<float>& FlowAt(int64_t index) { return flows_[index - first_]; }

  void Write(Device& device, Level& level) {
    device_flows_.Upload(flows_);
    device.Launch(
        WriteFlow{count_, level.state(), level.force(), device_ids_.data(), device_flows_.data()});
  }
  void Read(Device& device, const Level& level) {
    device.Launch(
        ReadFlow{count_, level.state(), level.force(), device_ids_.data(), device_flows_.data()});
    device_flows_.Download(flows_);
  }

 private:
  const Grid& grid_;
  CellBox box_;
  int64_t total_;
  int64_t first_ = 0;
  int64_t count_ = 0;
  std::vector<CellId> ids_;
  std::vector<Flow<float>> flows_;
  Buffer<CellId> device_ids_;
  Buffer<Flow<float>> device_flows_;
};

// The lowest index that any thread found at fault.
class FirstFault {
 public:
  void Note(int64_t index) {
    for (int64_t seen = first_; index < seen && !first_.compare_exchange_weak(seen, index);) {
    }
  }
  explicit operator bool() const { return first_ != kNone; }
  int64_t index() const { return first_; }

 private:
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  std::atomic<int64_t> first_ = kNone;
};

struct InitialFormulas {
  VectorFormula velocity;
  Formula pressure;
};

}  // namespace

absl::Status Initialize(Device& device, const Setup& setup, Level& level) {
  const v1::Case& spec = setup.resolved;
  if (!spec.has_initial() && spec.acceleration().empty()) return absl::OkStatus();
  const Lattice& lattice = setup.plan.lattice;
  const Units& units = setup.plan.units;
  InitialFormulas given;
  CUMULO_ASSIGN_OR_RETURN(
      given.velocity,
      VectorFormula::Parse(spec.initial().velocity(), spec.parameters(), "initial.velocity"));
  CUMULO_ASSIGN_OR_RETURN(given.pressure, Formula::Parse(spec.initial().pressure(),
                                                         spec.parameters(), "initial.pressure"));
  const double base = spec.initial().has_pressure() ? setup.plan.drivers.base_pressure : 0;

  tbb::enumerable_thread_specific<InitialFormulas> own_formulas(given);
  FirstFault fault;
  Transfer transfer(device, *setup.grid, {{}, lattice.size});
  while (!fault && transfer.Next()) {
    transfer.InParallel([&](int64_t begin, int64_t end) {
      InitialFormulas& formulas = own_formulas.local();
      for (int64_t i = begin; i < end; ++i) {
        if (!transfer.IsFluid(i)) continue;
        const Vec3 point = lattice.Center(transfer.CellAt(i));
        const Vec3 u = formulas.velocity(point) / units.velocity();
        const double density =
            units.ExcessDensity(formulas.pressure(point) - base + units.pressure_offset);
        if (!std::isfinite(density + Dot(u, u))) fault.Note(i);
        transfer.FlowAt(i) = {
            static_cast<float>(density),
            {static_cast<float>(u.x), static_cast<float>(u.y), static_cast<float>(u.z)}};
      }
    });
    transfer.Write(device, level);
  }
  if (!fault) return absl::OkStatus();
  const Vec3 point = lattice.Center(transfer.CellAt(fault.index()));
  return NotFinite(std::isfinite(given.pressure(point)) ? "initial.velocity" : "initial.pressure",
                   point, lattice.dimensions);
}

absl::StatusOr<Field> ReadField(Device& device, const Setup& setup, const Level& level,
                                const CellBox& box, double mean_density) {
  const Lattice& lattice = setup.plan.lattice;
  const Units& units = setup.plan.units;
  Transfer transfer(device, *setup.grid, box);
  Field field = {.time = TimeOf(setup, level.step()),
                 .dimensions = lattice.dimensions,
                 .size = box.size,
                 .origin = lattice.origin + lattice.cell_size * Vec3::From(box.first),
                 .cell_size = lattice.cell_size,
                 .velocity = std::vector<float>(3 * transfer.total()),
                 .pressure = std::vector<float>(transfer.total()),
                 .solid = std::vector<uint8_t>(transfer.total())};
  FirstFault fault;
  while (!fault && transfer.Next()) {
    transfer.Read(device, level);
    transfer.InParallel([&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        field.solid[i] = transfer.IsFluid(i) ? 0 : 1;
        if (field.solid[i] != 0) continue;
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
  if (fault) return Diverged(setup, level.step(), transfer.CellAt(fault.index()));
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
