#include "worker/solver/sampler.h"

#include <bit>
#include <cmath>

#include "worker/kernels/kernel.h"
#include "worker/solver/forcing/readings.h"

namespace cumulo {
namespace {

constexpr size_t kBatchBytes = 128 << 10;

// A 2D case has no z component but rounding.
Vec3 InPlane(Vec3 vector, const Setup& setup) {
  if (setup.plan.lattice.dimensions == 2) vector.z = 0;
  return vector;
}

template <class Message>
void SetForce(Message& message, const Vec3& force) {
  message.set_force_x(force.x);
  message.set_force_y(force.y);
  message.set_force_z(force.z);
}

void ReadMonitors(const MonitorTotals& totals, const Setup& setup, Reading& reading) {
  const Plan& plan = setup.plan;
  const auto cells = static_cast<double>(setup.grid->fluid_cells());
  const double speed = static_cast<float>(plan.timing.expected_speed) * plan.units.velocity();
  const double excess = Signed(totals.excess_density) / MonitorTotals::kUnitsOfDensity;
  reading.top_speed_squared = std::bit_cast<float>(static_cast<uint32_t>(totals.fastest >> 32));
  reading.fastest_cell = setup.grid->CellOf(static_cast<CellId>(totals.fastest));
  reading.mean_density = plan.drivers.open() ? 0 : excess / cells;

  Vec3 mean;
  for (int axis = 0; axis < plan.lattice.dimensions; ++axis) {
    mean[axis] = speed * Signed(totals.velocity[axis]) / MonitorTotals::kUnitsOfSpeed /
                 static_cast<double>(plan.lattice.cells());
  }
  v1::Monitors& monitors = *reading.sample.mutable_monitors();
  monitors.set_kinetic_energy(speed * speed / 2 * Signed(totals.speed_squared) /
                              MonitorTotals::kUnitsOfSpeed / cells);
  monitors.set_mass((cells + excess) * plan.units.mass());
  monitors.set_max_speed(std::sqrt(reading.top_speed_squared) * plan.units.velocity());
  monitors.set_mean_velocity_x(mean.x);
  monitors.set_mean_velocity_y(mean.y);
  monitors.set_mean_velocity_z(mean.z);
}

void ReadProbe(int index, const Flow<float>& flow, const Setup& setup, Reading& reading) {
  const Units& units = setup.plan.units;
  const Vec3 velocity =
      InPlane(units.velocity() * Vec3{flow.velocity[0], flow.velocity[1], flow.velocity[2]}, setup);
  v1::ProbeSample& probe = *reading.sample.add_probes();
  probe.set_name(setup.resolved.probes(index).name());
  probe.set_velocity_x(velocity.x);
  probe.set_velocity_y(velocity.y);
  probe.set_velocity_z(velocity.z);
  probe.set_pressure(units.Pressure(flow.excess_density - reading.mean_density));
}

}  // namespace

Sampler::Sampler(Device& device, const Setup& setup, Level& level)
    : device_(device),
      setup_(setup),
      level_(level),
      first_probe_cell_(device, setup.gauges.probes.first),
      probe_cells_(device, setup.gauges.probes.cells),
      section_of_tile_(device, setup.gauges.sections.section_of_tile),
      section_cells_(device, setup.gauges.sections.cells),
      sections_offset_(sizeof(MonitorTotals) + setup.surfaces.size() * sizeof(PatchTotals)),
      forcing_offset_(sections_offset_ +
                      setup.gauges.sections.areas.size() * sizeof(SectionTotals)),
      probes_offset_(forcing_offset_ + ForcingTotals::Bytes(setup)),
      row_bytes_(probes_offset_ + setup.gauges.probes.size() * sizeof(Flow<float>)),
      capacity_(static_cast<int>(std::max<size_t>(2, kBatchBytes / row_bytes_))),
      memory_(device, capacity_ * row_bytes_),
      readback_(device.MakeReadback(memory_.bytes())) {}

void Sampler::Measure(int steps, absl::FunctionRef<void()> after_each_step) {
  std::byte* row = memory_.data() + rows_.size() * row_bytes_;
  for (int i = 0; i < steps; ++i) {
    level_.Step(reinterpret_cast<PatchTotals*>(row + sizeof(MonitorTotals)),
                ForcingTotals::At(row + forcing_offset_, setup_));
    AddToSections(row);
    after_each_step();
  }
  rows_.push_back({level_.step(), steps});

  device_.Launch(SumMonitors{
      .items = setup_.grid->slots(),
      .bytes = setup_.grid->slots() * setup_.grid->shape().cells() * int64_t{sizeof(Flow<float>)},
      .bricks = level_.bricks(),
      .state = level_.state(),
      .force = level_.force(),
      .inverse_expected_speed = 1 / static_cast<float>(setup_.plan.timing.expected_speed),
      .totals = reinterpret_cast<MonitorTotals*>(row)});
  if (probe_cells_.size() == 0) return;
  device_.Launch(SampleProbes{
      .items = static_cast<int64_t>(setup_.gauges.probes.size()),
      .bytes = static_cast<int64_t>(probe_cells_.size()) * ReadFlow::kBytesACell,
      .flow = {level_.state(), level_.force(), first_probe_cell_.data(), probe_cells_.data()},
      .samples = reinterpret_cast<Flow<float>*>(row + probes_offset_)});
}

void Sampler::AddToSections(std::byte* row) {
  if (section_cells_.size() == 0) return;
  device_.Launch(SumSections{.items = static_cast<int64_t>(section_of_tile_.size()),
                             .bytes = static_cast<int64_t>(2 * section_cells_.bytes()),
                             .state = level_.state(),
                             .force = level_.force(),
                             .section_of_tile = section_of_tile_.data(),
                             .cells = section_cells_.data(),
                             .totals = reinterpret_cast<SectionTotals*>(row + sections_offset_)});
}

void Sampler::Send() {
  readback_->Start(memory_.data(), rows_.size() * row_bytes_);
  device_.Clear(memory_.data(), rows_.size() * row_bytes_);
}

std::vector<Reading> Sampler::Receive() {
  const std::byte* bytes = readback_->Wait();
  std::vector<Reading> readings(rows_.size());
  for (size_t i = 0; i < rows_.size(); ++i) readings[i] = Read(rows_[i], bytes + i * row_bytes_);
  rows_.clear();
  return readings;
}

Reading Sampler::Read(const Row& row, const std::byte* bytes) const {
  Reading reading = {};
  reading.sample.set_step(row.step);
  reading.sample.set_time(setup_.plan.TimeOf(row.step));
  ReadMonitors(*reinterpret_cast<const MonitorTotals*>(bytes), setup_, reading);
  const auto* totals = reinterpret_cast<const PatchTotals*>(bytes + sizeof(MonitorTotals));
  reading.mean_density -= level_.boundaries().Read(totals[0], PatchTotals::kDensityOffset) /
                          std::max(row.measured_steps, 1);
  const Units& units = setup_.plan.units;
  reading.sample.set_pressure_level(units.PressureChange(-reading.mean_density));
  const auto* flows = reinterpret_cast<const Flow<float>*>(bytes + probes_offset_);
  for (int i = 0; i < setup_.resolved.probes_size(); ++i) ReadProbe(i, flows[i], setup_, reading);
  if (row.measured_steps == 0) return reading;

  // A body's totals take in those of its parts, whose rows come first.
  std::vector<PatchTotals> of_body(totals + kFaces, totals + kFaces + setup_.volumes.size());
  for (int patch = 0; patch < static_cast<int>(setup_.surfaces.size()); ++patch) {
    const Surface& surface = setup_.surfaces[patch];
    if (surface.is_part()) {
      for (int i = 0; i < PatchTotals::kQuantities; ++i) {
        of_body[surface.body].of[i] += totals[patch].of[i];
      }
    } else if (!surface.plane || !surface.is_given()) {
      continue;
    }
    ReadPatch(patch, totals[patch], row.measured_steps, reading);
  }
  for (int body = 0; body < std::ssize(of_body); ++body) {
    ReadPatch(kFaces + body, of_body[body], row.measured_steps, reading);
  }
  ReadSections(reinterpret_cast<const SectionTotals*>(bytes + sections_offset_), row.measured_steps,
               reading);
  ReadForcing(ForcingTotals::At(const_cast<std::byte*>(bytes) + forcing_offset_, setup_),
              row.measured_steps, setup_, reading.sample);
  return reading;
}

void Sampler::ReadPatch(int patch, const PatchTotals& totals, int steps, Reading& reading) const {
  const Units& units = setup_.plan.units;
  const Lattice& lattice = setup_.plan.lattice;
  const auto mean = [&](int quantity) {
    return level_.boundaries().Read(totals, quantity) / steps;
  };
  const auto vector = [&](int first) {
    return Vec3{mean(first), mean(first + 1), mean(first + 2)};
  };
  const Surface& surface = setup_.surfaces[patch];
  const Vec3 force = InPlane(units.force() * vector(PatchTotals::kForce), setup_);

  if (surface.plane) {
    const auto cells = static_cast<double>(setup_.links.patch_sizes[patch].cells);
    v1::BoundarySample& face = *reading.sample.add_boundaries();
    face.set_name(surface.name);
    face.set_flow_rate(0 - units.flow_rate() * mean(PatchTotals::kMassGain));
    face.set_pressure(units.Pressure(mean(PatchTotals::kExcessDensity) / std::max(cells, 1.) -
                                     reading.mean_density));
    if (surface.rule == Rule::kWall) SetForce(face, force);
    return;
  }
  const Vec3 middle = lattice.origin + lattice.cell_size / 2 * Vec3::From(lattice.size);
  const Vec3 arm = middle - Vec3::From(setup_.resolved.reference().moment_center());
  Vec3 moment = units.moment() * vector(PatchTotals::kMoment) + Cross(arm, force);
  if (lattice.dimensions == 2) moment = {0, 0, moment.z};
  v1::BodySample& body = *reading.sample.add_bodies();
  body.set_name(surface.name);
  body.set_is_part(surface.is_part());
  SetForce(body, force);
  body.set_moment_x(moment.x);
  body.set_moment_y(moment.y);
  body.set_moment_z(moment.z);
  ReadRotor(surface, setup_.resolved, body);
}

void Sampler::ReadSections(const SectionTotals* totals, int steps, Reading& reading) const {
  const Units& units = setup_.plan.units;
  const std::vector<double>& areas = setup_.gauges.sections.areas;
  const auto mean = [&](Total total) { return Signed(total) / SectionTotals::kUnits / steps; };
  const auto density = [&](int i) { return mean(totals[i].excess_density) / areas[i]; };
  const int own = setup_.resolved.sections_size();
  for (v1::BoundarySample& face : *reading.sample.mutable_boundaries()) {
    const auto index = std::ranges::find(kFaceNames, face.name()) - kFaceNames.begin();
    if (index == kFaces || areas[own + index] == 0) continue;
    face.set_pressure(face.pressure() + units.PressureChange(density(own + index)));
  }
  for (int i = 0; i < own; ++i) {
    v1::BoundarySample& section = *reading.sample.add_boundaries();
    section.set_name(setup_.resolved.sections(i).name());
    section.set_flow_rate(units.flow_rate() * mean(totals[i].mass_flux));
    section.set_pressure(units.Pressure(density(i) - reading.mean_density));
  }
}

}  // namespace cumulo
