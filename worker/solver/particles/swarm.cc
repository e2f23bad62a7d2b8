#include "worker/solver/particles/swarm.h"

#include <tbb/parallel_for.h>

#include "common/case/particle_groups.h"
#include "common/plan/particle_plan.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

static_assert(sizeof(Particle) == kParticleBytes);

Carrier MakeCarrier(const Setup& setup, const TerrainLevel* levels) {
  const Frame frame = Frame::Of(setup.resolved);
  return {.terrain = {levels, setup.finest(), setup.plan.lattice.dimensions},
          .states = {},
          .spin = ToVector<float>(setup.plan.units.time * frame.spin()),
          .pivot = PositionIn(setup.plan.lattice, frame.center),
          .converts = frame.converts};
}

Inertia InertiaOf(const v1::ParticleGroup& group, const v1::Fluid& fluid, const Units& units) {
  if (!group.has_diameter()) return {};
  const double viscosity = KinematicViscosity(fluid);
  // With the added mass, over that of the fluid in its place.
  const double mass = group.density() / fluid.density() + 0.5;
  const double rate = 18 * viscosity / (mass * group.diameter() * group.diameter());
  const double reynolds = units.velocity() * group.diameter() / viscosity;
  // Beyond these bounds nothing changes, and their products would leave the range of FP32.
  const auto bounded = [](double value) {
    return static_cast<float>(std::clamp(value, 1e-20, 1e12));
  };
  return {.stokes_rate = bounded(rate * units.time),
          .reynolds = group.drag() == v1::ParticleGroup::DRAG_STOKES ? 0 : bounded(reynolds),
          .lightness = static_cast<float>(1.5 / mass),
          .gravity = ToVector<float>(Vec3::From(group.gravity()) / units.acceleration())};
}

}  // namespace

Habitat::Habitat(const Rig& rig)
    : nest_(rig.nest),
      host_levels_(ViewTerrain(rig.setup)),
      host_carrier_(MakeCarrier(rig.setup, host_levels_.data())),
      part_(rig.device, std::min<double>(CountParticles(rig.setup.resolved), kParticlesInPart)) {
  std::vector<TerrainLevel> levels = host_levels_;
  for (const Level& level : nest_.levels()) {
    const TerrainTables& tables = rig.setup.particles.terrain[level.number()];
    buffers_.push_back({{rig.device, level.grid().brick_slots()},
                        {rig.device, tables.words},
                        {rig.device, tables.borders},
                        {rig.device, tables.planes}});
    const LevelBuffers& own = buffers_.back();
    TerrainLevel& view = levels[level.number()];
    view.finder = level.grid().Finder(own.slots.data(), level.bricks().fluid);
    view.force = level.force();
    view.words = own.words.data();
    view.borders = own.borders.data();
    view.planes = own.planes.data();
  }
  levels_ = {rig.device, levels};
}

Carrier Habitat::carrier() const {
  Carrier carrier = host_carrier_;
  carrier.terrain.levels = levels_.data();
  for (const Level& level : nest_.levels()) carrier.states[level.number()] = level.state();
  return carrier;
}

Swarm::Swarm(const Rig& rig, std::shared_ptr<const Habitat> habitat, int index)
    : rig_(rig),
      habitat_(std::move(habitat)),
      group_(rig.setup.resolved.particles(index)),
      tables_(rig.setup.particles.groups[index]),
      // A rate too low to release a second particle must not make the spacing infinite.
      births_{
          group_.start() / rig.setup.plan.units.time,
          group_.has_rate() ? std::min(1 / (group_.rate() * rig.setup.plan.units.time), 1e18) : 0},
      sites_(rig.device, tables_.sites),
      areas_(rig.device, tables_.areas),
      fates_(rig.device, tables_.fates),
      particles_(rig.device, static_cast<size_t>(CountOf(group_))) {}

int64_t Swarm::NextMove(int64_t step) const {
  const int64_t from = std::max(step, static_cast<int64_t>(births_.first));
  return (from / group_.every_steps() + 1) * group_.every_steps();
}

void Swarm::Move() {
  const int64_t count = CountReleased();
  Launch(0, count, rig_.nest.step() - group_.every_steps(), particles_.data());
  released_ = count;
}

Census Swarm::TakeCensus() const {
  const int64_t step = rig_.nest.step();
  const Buffer<Particle>& part = habitat_->part();
  const Census census(CountReleased());
  std::vector<Particle> copies;
  for (size_t first = 0; first < census.size(); first += part.size()) {
    copies.resize(std::min(part.size(), census.size() - first));
    Launch(first, std::ssize(copies), step - step % group_.every_steps(), part.data());
    part.Download(copies);
    tbb::parallel_for(size_t{0}, copies.size(),
                      [&](size_t i) { census[first + i] = RecordOf(copies[i], first + i); });
  }
  return census;
}

void Swarm::Save(CheckpointWriter& writer) const {
  const HostArray<Particle> copies(released_);
  particles_.Download(copies);
  writer.Add(section(), copies.size_bytes(),
             [copies](ChunkSink sink) { return sink(copies.bytes()); });
}

absl::Status Swarm::Load(const CheckpointReader& reader) {
  CUMULO_ASSIGN_OR_RETURN(const std::string_view bytes, reader.Section(section()));
  // A run may have a time.end that is just before its last step, and so room for fewer.
  released_ = std::min(bytes.size() / sizeof(Particle), particles_.size());
  const HostArray<Particle> copies(released_);
  if (released_ > 0) std::memcpy(copies.data(), bytes.data(), copies.size_bytes());
  if (!std::ranges::all_of(copies, [&](const Particle& one) { return IsPossible(one); })) {
    return CheckpointReader::BadCheckpoint("has a particle that is not in the fluid");
  }
  particles_.Upload(copies);
  return absl::OkStatus();
}

int64_t Swarm::CountReleased() const {
  const double due = CountBefore(group_, rig_.setup.plan.TimeOf(rig_.nest.step()));
  return std::max(released_, static_cast<int64_t>(due));
}

void Swarm::Launch(int64_t first, int64_t count, int64_t from, Particle* to) const {
  if (count == 0) return;
  const Units& units = rig_.setup.plan.units;
  const Carrier carrier = habitat_->carrier();
  if (const int64_t old = std::clamp<int64_t>(released_ - first, 0, count); old < count) {
    ParticleSource source = tables_.source;
    source.sites = sites_.data();
    source.areas = areas_.data();
    rig_.device.Launch(ReleaseParticles{
        .items = count - old,
        .bytes = (count - old) * kParticleBytes,
        .carrier = carrier,
        .source = source,
        .thrown = !group_.velocity().empty(),
        .velocity = ToVector<float>(Vec3::From(group_.velocity()) / units.velocity()),
        .first = first + old,
        .particles = to + old});
  }
  rig_.device.Launch(MoveParticles{
      .items = count,
      .bytes = 2 * count * kParticleBytes,
      .carrier = carrier,
      .inertia = InertiaOf(group_, rig_.setup.resolved.fluid(), units),
      .radius = static_cast<float>(std::min(group_.diameter() / 2 / units.length, 1.)),
      .restitution = static_cast<float>(group_.restitution()),
      .fates = fates_.data(),
      .births = births_,
      .first = first,
      .first_new = released_,
      .from = from,
      .to = rig_.nest.step(),
      .earlier = particles_.data() + first,
      .particles = to});
}

ParticleRecord Swarm::RecordOf(const Particle& particle, int64_t number) const {
  const Plan& plan = rig_.setup.plan;
  const Carrier& carrier = habitat_->host_carrier();
  const Vector<float> velocity = Plus(particle.velocity, 1.F, carrier.FrameVelocityAt(particle.at));
  return {.point = PointAt(plan.lattice, carrier.terrain.PositionOf(particle.at)),
          .release_time = group_.start() +
                          (group_.has_rate() ? static_cast<double>(number) / group_.rate() : 0),
          .age = particle.age * plan.units.time,
          .velocity = Scaled(static_cast<float>(plan.units.velocity()), velocity),
          .fate = particle.fate,
          .patch = particle.patch};
}

bool Swarm::IsPossible(const Particle& particle) const {
  const Setup& setup = rig_.setup;
  const Whereabouts& at = particle.at;
  return at.level >= 0 && at.level <= setup.finest() &&
         setup.levels[at.level].grid->IdOf(at.cell) != 0 && Dot(at.offset, at.offset) <= 3 &&
         particle.fate <= Fate::kGone && particle.patch < setup.surfaces.size();
}

}  // namespace cumulo
