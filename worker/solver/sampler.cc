#include "worker/solver/sampler.h"

#include <bit>
#include <cmath>
#include <ranges>

#include "worker/kernels/kernel.h"
#include "worker/solver/forcing/readings.h"
#include "worker/solver/scalars/readings.h"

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

Sampler::Sampler(Device& device, const Setup& setup, Nest& nest)
    : device_(device),
      setup_(setup),
      nest_(nest),
      sections_offset_(sizeof(MonitorTotals) + setup.surfaces.size() * sizeof(PatchTotals)),
      forcing_offset_(sections_offset_ +
                      setup.levels[0].gauges.sections.areas.size() * sizeof(SectionTotals)),
      scalars_offset_(forcing_offset_ + ForcingTotals::Bytes(setup)),
      probes_offset_(scalars_offset_ + ScalarTotals::Bytes(setup)),
      part_bytes_(probes_offset_ + setup.resolved.probes_size() * sizeof(Flow<float>)),
      row_bytes_(part_bytes_ * setup.levels.size()),
      capacity_(static_cast<int>(std::max<size_t>(2, kBatchBytes / row_bytes_))),
      memory_(device, capacity_ * row_bytes_),
      readback_(device.MakeReadback(memory_.bytes())) {
  for (const LevelSetup& level : setup.levels) {
    const Gauges& gauges = level.gauges;
    tables_.push_back({Buffer(device, gauges.probes.first), Buffer(device, gauges.probes.cells),
                       Buffer(device, gauges.sections.section_of_tile),
                       Buffer(device, gauges.sections.cells)});
  }
}

std::vector<Sampler::Part> Sampler::PartsAt(const std::byte* row) const {
  std::vector<Part> parts;
  for (auto* at = const_cast<std::byte*>(row); at < row + row_bytes_; at += part_bytes_) {
    parts.push_back({reinterpret_cast<MonitorTotals*>(at),
                     reinterpret_cast<PatchTotals*>(at + sizeof(MonitorTotals)),
                     reinterpret_cast<SectionTotals*>(at + sections_offset_),
                     ForcingTotals::At(at + forcing_offset_, setup_),
                     ScalarTotals(at + scalars_offset_, setup_),
                     reinterpret_cast<Flow<float>*>(at + probes_offset_)});
  }
  return parts;
}

void Sampler::Measure(int steps, absl::FunctionRef<void()> after_each_step) {
  const std::vector<Part> parts = PartsAt(memory_.data() + rows_.size() * row_bytes_);
  std::vector<StepTotals> totals(parts.size());
  for (size_t i = 0; i < parts.size(); ++i)
    totals[i] = {parts[i].patches, parts[i].forcing, parts[i].scalars};
  for (int i = 0; i < steps; ++i) {
    nest_.Step(totals);
    for (const Level& level : nest_.levels()) AddToSections(level, parts[level.number()]);
    after_each_step();
  }
  nest_.ReturnLostScalars();
  rows_.push_back({nest_.step(), steps});
  for (const Level& level : nest_.levels()) {
    device_.Launch(level.Monitor(parts[level.number()].monitors));
    SampleProbes(level, parts[level.number()]);
    MonitorScalars(level, parts[level.number()]);
  }
}

void Sampler::AddToSections(const Level& level, const Part& part) {
  const Tables& tables = tables_[level.number()];
  if (tables.section_cells.size() == 0) return;
  SumSections sum = {.items = static_cast<int64_t>(tables.section_of_tile.size()),
                     .bytes = static_cast<int64_t>(2 * tables.section_cells.bytes()),
                     .state = level.state(),
                     .force = level.force(),
                     .section_of_tile = tables.section_of_tile.data(),
                     .cells = tables.section_cells.data(),
                     .totals = part.sections};
  device_.Launch(sum);
  for (int i = 0; i < level.scalars().count(); ++i) {
    sum.totals = part.scalars.Of(i).sections;
    device_.Launch(SumScalarSections{sum, level.relaxation(), level.scalar(i)});
  }
}

void Sampler::SampleProbes(const Level& level, const Part& part) {
  const Tables& tables = tables_[level.number()];
  if (tables.probe_cells.size() == 0) return;
  for (int scalar = -1; scalar < level.scalars().count(); ++scalar) {
    device_.Launch(cumulo::SampleProbes{
        .items = setup_.resolved.probes_size(),
        .bytes = static_cast<int64_t>(tables.probe_cells.size()) * ReadFlow::kBytesACell,
        .flow = {level.state(), level.force(), tables.first_probe_cell.data(),
                 tables.probe_cells.data(), level.scalar_state(scalar)},
        .samples = scalar < 0 ? part.probes : part.scalars.Of(scalar).probes});
  }
}

void Sampler::MonitorScalars(const Level& level, const Part& part) {
  for (int i = 0; i < level.scalars().count(); ++i) {
    device_.Launch(level.Monitor(i, ScalarTotals::UnitsFor(setup_), part.scalars.Of(i).monitors));
  }
  if (level.number() == 0)
    level.scalars().conduction().Monitor(level.step(), part.scalars.solids());
}

void Sampler::Send() {
  readback_->Start(memory_.data(), rows_.size() * row_bytes_);
  device_.Clear(memory_.data(), rows_.size() * row_bytes_);
}

std::vector<Reading> Sampler::Receive() {
  const std::byte* bytes = readback_->Wait();
  std::vector<Reading> readings(rows_.size());
  for (size_t i = 0; i < rows_.size(); ++i)
    readings[i] = Read(rows_[i], PartsAt(bytes + i * row_bytes_));
  rows_.clear();
  return readings;
}

Reading Sampler::Read(const Row& row, const std::vector<Part>& parts) const {
  Reading reading = {};
  reading.sample.set_step(row.step);
  reading.sample.set_time(setup_.plan.TimeOf(row.step));
  ReadMonitors(parts, reading);
  reading.mean_density -=
      nest_.levels()[0].boundaries().Read(parts[0].patches[0], PatchTotals::kDensityOffset) /
      std::max(row.measured_steps, 1);
  reading.sample.set_pressure_level(setup_.plan.units.PressureChange(-reading.mean_density));
  for (int i = 0; i < setup_.resolved.probes_size(); ++i) {
    Flow<float> flow = {};
    for (const Part& part : parts) AddShare(flow, 1, part.probes[i]);
    ReadProbe(i, flow, setup_, reading);
  }
  if (row.measured_steps > 0) {
    ReadPatches(parts, row.measured_steps, reading);
    ReadSections(parts, row.measured_steps, reading);
    const auto forcing = std::ranges::to<std::vector>(std::views::transform(parts, &Part::forcing));
    ReadForcing(forcing, row.measured_steps, setup_, reading.sample);
  }
  const auto scalars = std::ranges::to<std::vector>(std::views::transform(parts, &Part::scalars));
  ReadScalars(scalars, row.measured_steps, setup_, reading.sample);
  return reading;
}

void Sampler::ReadMonitors(const std::vector<Part>& parts, Reading& reading) const {
  const Plan& plan = setup_.plan;
  double excess = 0, squares = 0;
  Vec3 mean;
  for (const Level& level : nest_.levels()) {
    const MonitorTotals& totals = *parts[level.number()].monitors;
    const Lattice& lattice = level.plan().lattice;
    excess +=
        lattice.volume_share() * Signed(totals.excess_density) / MonitorTotals::kUnitsOfDensity;
    const double share = lattice.volume_share() / MonitorTotals::kUnitsOfSpeed;
    squares += share * Signed(totals.speed_squared);
    for (int axis = 0; axis < lattice.dimensions; ++axis)
      mean[axis] += share * Signed(totals.velocity[axis]);
    const auto fastest = std::bit_cast<float>(static_cast<uint32_t>(totals.fastest >> 32));
    if (fastest < reading.top_speed_squared) continue;
    reading.top_speed_squared = fastest;
    reading.fastest_point =
        lattice.Center(level.grid().CellOf(static_cast<CellId>(totals.fastest)));
  }
  const double cells = setup_.fluid_volume;
  const double speed = static_cast<float>(plan.timing.expected_speed) * plan.units.velocity();
  reading.mean_density = plan.drivers.open() ? 0 : excess / cells;
  mean = speed * mean / static_cast<double>(plan.lattice.cells());
  v1::Monitors& monitors = *reading.sample.mutable_monitors();
  monitors.set_kinetic_energy(speed * speed / 2 * squares / cells);
  monitors.set_mass((cells + excess) * plan.units.mass());
  monitors.set_max_speed(std::sqrt(reading.top_speed_squared) * plan.units.velocity());
  monitors.set_mean_velocity_x(mean.x);
  monitors.set_mean_velocity_y(mean.y);
  monitors.set_mean_velocity_z(mean.z);
}

void Sampler::ReadPatches(const std::vector<Part>& parts, int steps, Reading& reading) const {
  std::vector<PatchMeans> means(setup_.surfaces.size());
  for (int patch = 0; patch < std::ssize(means); ++patch) {
    const Surface& surface = setup_.surfaces[patch];
    for (int i = 0; i < PatchTotals::kQuantities; ++i) {
      for (const Level& level : nest_.levels()) {
        means[patch][i] += level.boundaries().Read(parts[level.number()].patches[patch], i) / steps;
      }
      // A body's totals take in those of its parts, whose rows come first.
      if (surface.is_part()) means[kFaces + surface.body][i] += means[patch][i];
    }
    if (surface.is_part() || (surface.plane && surface.is_given()))
      ReadPatch(patch, means[patch], reading);
  }
  for (int body = 0; body < setup_.resolved.bodies_size(); ++body) {
    ReadPatch(kFaces + body, means[kFaces + body], reading);
  }
}

void Sampler::ReadPatch(int patch, const PatchMeans& means, Reading& reading) const {
  const Units& units = setup_.plan.units;
  const Lattice& lattice = setup_.plan.lattice;
  const auto vector = [&](int first) { return Vec3::From(std::span(means).subspan(first, 3)); };
  const Surface& surface = setup_.surfaces[patch];
  const Vec3 force = InPlane(units.force() * vector(PatchTotals::kForce), setup_);

  if (surface.plane) {
    const double cells = setup_.patch_sizes[patch].cells;
    v1::BoundarySample& face = *reading.sample.add_boundaries();
    face.set_name(surface.name);
    face.set_flow_rate(0 - units.flow_rate() * means[PatchTotals::kMassGain]);
    face.set_pressure(units.Pressure((cells > 0 ? means[PatchTotals::kExcessDensity] / cells : 0) -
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

void Sampler::ReadSections(const std::vector<Part>& parts, int steps, Reading& reading) const {
  const Units& units = setup_.plan.units;
  const size_t count = setup_.levels[0].gauges.sections.areas.size();
  std::vector<double> areas(count), fluxes(count), densities(count);
  for (const Level& level : nest_.levels()) {
    const double share = level.plan().lattice.area_share() / SectionTotals::kUnits / steps;
    for (size_t i = 0; i < count; ++i) {
      areas[i] += level.setup().gauges.sections.areas[i];
      fluxes[i] += share * Signed(parts[level.number()].sections[i].mass_flux);
      densities[i] += share * Signed(parts[level.number()].sections[i].excess_density);
    }
  }
  const auto density = [&](int i) { return densities[i] / areas[i]; };
  const int own = setup_.resolved.sections_size();
  for (v1::BoundarySample& face : *reading.sample.mutable_boundaries()) {
    const auto index = std::ranges::find(kFaceNames, face.name()) - kFaceNames.begin();
    if (index == kFaces || areas[own + index] == 0) continue;
    face.set_pressure(face.pressure() + units.PressureChange(density(own + index)));
  }
  for (int i = 0; i < own; ++i) {
    v1::BoundarySample& section = *reading.sample.add_boundaries();
    section.set_name(setup_.resolved.sections(i).name());
    section.set_flow_rate(units.flow_rate() * fluxes[i]);
    section.set_pressure(units.Pressure(density(i) - reading.mean_density));
  }
}

}  // namespace cumulo
