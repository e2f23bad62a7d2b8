#include "worker/solver/particles/particle_tables.h"

#include <absl/strings/str_format.h>

#include "common/case/particle_groups.h"
#include "common/case/wording.h"
#include "worker/solver/setup.h"

namespace cumulo {
namespace {

class GroupPlacer {
 public:
  GroupPlacer(const Setup& setup, const Layout& layout, v1::ParticleGroup group, std::string field)
      : setup_(setup), layout_(layout), group_(std::move(group)), field_(std::move(field)) {}

  absl::StatusOr<GroupTables> Place() {
    CUMULO_RETURN_IF_ERROR(CheckSpeeds());
    tables_.source.seed = group_.seed();
    CUMULO_RETURN_IF_ERROR(group_.has_box()          ? PlaceBox()
                           : group_.points().empty() ? PlaceInlet()
                                                     : PlacePoints());
    tables_.source.site_count = std::ssize(tables_.sites);
    CUMULO_RETURN_IF_ERROR(ChooseFates());
    return std::move(tables_);
  }

 private:
  // Far beyond any real case, and well inside the range of FP32.
  absl::Status CheckSpeeds() const {
    constexpr double kMostCellsAStep = 1e6;
    const Units& units = setup_.plan.units;
    const bool thrown = Norm(Vec3::From(group_.velocity())) > kMostCellsAStep * units.velocity();
    const bool pulled = Norm(Vec3::From(group_.gravity())) > kMostCellsAStep * units.acceleration();
    if (!thrown && !pulled) return absl::OkStatus();
    return CaseError(field_ + (thrown ? ".velocity" : ".gravity"),
                     absl::StrFormat("would take a particle over %g cells in a time step of %.3g "
                                     "s; check that it is in SI units",
                                     kMostCellsAStep, units.time));
  }

  absl::Status PlacePoints() {
    // In cells. The second takes in a point on a curved wall, or on a face that was moved.
    constexpr float kTight = 1e-3F, kLoose = 0.25F;
    tables_.source.kind = ParticleSource::kPoints;
    for (int i = 0; i < group_.points_size(); ++i) {
      const Vec3 point = Vec3::From(group_.points(i).at());
      const Vector<double> position = PositionIn(lattice(), point);
      Whereabouts& site = tables_.sites.emplace_back();
      if (terrain_.Locate<HostLanes>(position, kTight, site) ||
          terrain_.Locate<HostLanes>(position, kLoose, site)) {
        continue;
      }
      return CaseError(ItemPath(field_ + ".points", i),
                       PointText(point, lattice().dimensions) + " is not in the fluid; move it");
    }
    return absl::OkStatus();
  }

  absl::Status PlaceBox() {
    // With this many hits, a particle's own tries all miss once in e^32 times.
    constexpr int kLeastHits = 32;
    const Bounds box =
        Common({Vec3::From(group_.box().min()), Vec3::From(group_.box().max())}, lattice().domain);
    ParticleSource& source = tables_.source;
    source.kind = ParticleSource::kBox;
    source.corner = PositionIn(lattice(), box.min);
    source.edges = Plus(PositionIn(lattice(), box.max), -1., source.corner);
    // Whether a case is refused must not depend on its seed.
    Draws draws(0, 0);
    int hits = 0;
    for (int i = 0; i < ParticleSource::kMostTries && hits < kLeastHits; ++i) {
      if (Whereabouts found; source.TryBox<HostLanes>(terrain_, draws, found) && ++hits == 1) {
        tables_.sites.push_back(found);
      }
    }
    if (hits == kLeastHits) return absl::OkStatus();
    return CaseError(field_ + ".box",
                     absl::StrFormat("under one part in %d of it is fluid; fit it to the fluid",
                                     ParticleSource::kMostTries / kLeastHits));
  }

  absl::Status PlaceInlet() {
    // In cells: it starts on the fluid's side.
    constexpr double kInside = 1e-3;
    CUMULO_ASSIGN_OR_RETURN(
        const int patch,
        FindSurface(group_.inlet(), field_ + ".inlet", "inlet", [](const Surface& surface) {
          return surface.boundary.has_inlet() || surface.boundary.has_far_field();
        }));
    const Vec3 inward = -1 * setup_.surfaces[patch].plane->normal;
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(inward[i]); });
    Int3 step = {};
    step[axis] = inward[axis] > 0 ? -1 : 1;
    layout_.ForEachCutCell(
        [&](const Lattice& own, const CutCell& cell, std::span<const CutLink> links) {
          const auto link = std::ranges::find(links, DirectionOf(step), &CutLink::direction);
          if (link == links.end() || link->patch != patch) return;
          tables_.sites.push_back(
              {cell.at, own.level, ToVector<float>((link->fraction - kInside) * Vec3::From(step))});
        });
    if (tables_.sites.empty()) {
      return CaseError(field_ + ".inlet",
                       QuotedExcerpt(group_.inlet()) + " touches no fluid; choose another source");
    }
    // Cell ids, and so their order, depend on the device.
    std::ranges::sort(tables_.sites, {},
                      [](const Whereabouts& site) { return std::pair(site.level, site.cell); });
    uint64_t area = 0;
    for (const Whereabouts& site : tables_.sites) {
      area += uint64_t{1} << (terrain_.finest - site.level) * (terrain_.dimensions - 1);
      tables_.areas.push_back(area);
    }
    tables_.source.kind = ParticleSource::kInlet;
    tables_.source.inward = ToVector<float>(inward);
    tables_.source.axis = axis;
    return absl::OkStatus();
  }

  absl::Status ChooseFates() {
    const auto is_wall = [](const Surface& surface) {
      return surface.rule == Rule::kWall && (surface.body >= 0 || surface.is_given());
    };
    const std::vector<Surface>& surfaces = setup_.surfaces;
    std::vector<bool> excepted(surfaces.size());
    for (int i = 0; i < group_.except_on_size(); ++i) {
      CUMULO_ASSIGN_OR_RETURN(
          const int patch,
          FindSurface(group_.except_on(i), ItemPath(field_ + ".except_on", i), "wall", is_wall));
      excepted[patch] = true;
    }
    const bool deposits = group_.walls() == v1::ParticleGroup::WALLS_DEPOSIT;
    for (size_t patch = 0; patch < surfaces.size(); ++patch) {
      const Surface& surface = surfaces[patch];
      if (surface.rule == Rule::kWall) {
        const bool other =
            excepted[patch] || (surface.is_part() && excepted[kFaces + surface.body]);
        tables_.fates.push_back(deposits != other ? Fate::kDeposited : Fate::kInside);
      } else {
        tables_.fates.push_back(surface.rule == Rule::kSlip ? Fate::kInside : Fate::kGone);
      }
    }
    return absl::OkStatus();
  }

  // The patch of a surface of some kind.
  absl::StatusOr<int> FindSurface(const std::string& name, const std::string& field,
                                  const char* kind,
                                  absl::FunctionRef<bool(const Surface&)> fits) const {
    constexpr size_t kMostNamed = 20;
    std::vector<std::string> known;
    for (int patch = 0; patch < std::ssize(setup_.surfaces); ++patch) {
      const Surface& surface = setup_.surfaces[patch];
      if (!fits(surface)) continue;
      if (surface.name == name) return patch;
      if (known.size() < kMostNamed) known.push_back(surface.name);
    }
    return CaseError(
        field, absl::StrFormat("%s is no %s; %s", QuotedExcerpt(name), kind,
                               known.empty() ? "the case has none" : Suggestion(name, known)));
  }

  const Lattice& lattice() const { return setup_.plan.lattice; }

  const Setup& setup_;
  const Layout& layout_;
  v1::ParticleGroup group_;
  std::string field_;
  std::vector<TerrainLevel> levels_ = ViewTerrain(setup_);
  Terrain terrain_ = {levels_.data(), setup_.finest(), lattice().dimensions};
  GroupTables tables_;
};

void WarnIfLarge(const v1::ParticleGroup& group, Setup& setup) {
  const double cell_size = setup.levels.back().plan.lattice.cell_size;
  if (group.diameter() <= cell_size) return;
  setup.warnings.push_back(MakeWarning(
      "large_particles",
      absl::StrFormat("the particles %s are %.3g cells across, but move as points that the flow "
                      "does not feel; check that their diameter is in m",
                      group.name(), group.diameter() / cell_size)));
}

}  // namespace

size_t ParticleTables::bytes() const {
  size_t sum = 0;
  for (const TerrainTables& level : terrain) sum += level.bytes();
  for (const GroupTables& group : groups) {
    sum += std::span(group.sites).size_bytes() + std::span(group.areas).size_bytes();
  }
  return sum;
}

std::vector<TerrainLevel> ViewTerrain(const Setup& setup) {
  std::vector<TerrainLevel> levels(setup.levels.size());
  for (size_t i = 0; i < levels.size(); ++i) {
    levels[i] = setup.particles.terrain[i].View(*setup.levels[i].grid);
  }
  return levels;
}

absl::Status AddParticleTables(const v1::Case& spec, const Layout& layout, Setup& setup) {
  if (spec.particles().empty()) return absl::OkStatus();
  for (size_t i = 0; i < setup.levels.size(); ++i) {
    setup.particles.terrain.push_back(
        MapTerrain(layout.levels[i], setup.surfaces, setup.levels[i].conditions, setup.plan.units));
  }
  for (int i = 0; i < spec.particles_size(); ++i) {
    GroupPlacer placer(setup, layout, WithDefaults(spec.particles(i), spec),
                       ItemPath("particles", i));
    CUMULO_ASSIGN_OR_RETURN(setup.particles.groups.emplace_back(), placer.Place());
    WarnIfLarge(spec.particles(i), setup);
  }
  return absl::OkStatus();
}

}  // namespace cumulo
