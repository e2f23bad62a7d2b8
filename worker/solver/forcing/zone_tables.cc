#include "worker/solver/forcing/zone_tables.h"

#include <absl/strings/str_format.h>

#include <bit>

#include "common/case/forcing_defaults.h"
#include "common/case/frame.h"
#include "common/case/wording.h"
#include "common/limits.h"
#include "worker/solver/forcing/zone_cells.h"

namespace cumulo {
namespace {

// Nagel and Schreckenberg's drivers choose once a second, from up to five speeds.
constexpr double kTickSeconds = 1;
constexpr double kMostSpeeds = 5;
// No flow gets through more than this, and FP32 would overflow on its square.
constexpr double kMostResistance = 1e9;

PorousLaw LawOfMedium(const v1::Porous& porous, const v1::Fluid& fluid, const Units& units) {
  const Resistance resistance(porous, fluid);
  const std::array<Vec3, 3> axes = PrincipalAxes(porous);
  const auto half = [](double value) {
    return static_cast<float>(std::min(value / 2, kMostResistance));
  };
  PorousLaw law = {};
  for (int i = 0; i < 3; ++i) {
    law.axes[i] = ToVector<float>(axes[i]);
    law.linear[i] = half(resistance.linear[i] * units.time);
    law.quadratic[i] = half(resistance.quadratic[i] * units.length);
  }
  return law;
}

class ZonePlacer {
 public:
  ZonePlacer(const v1::Case& spec, const std::vector<ZoneExtent>& extents, const Plan& plan,
             const Grid& grid)
      : spec_(spec),
        extents_(extents),
        plan_(plan),
        grid_(grid),
        frame_(Frame::Of(spec)),
        depths_(grid.slots() * grid.shape().cells()) {}

  absl::StatusOr<ZoneTables> Place() && {
    for (const v1::Zone& zone : spec_.zones()) {
      field_ = ItemPath("zones", tables_.laws.size());
      tables_.laws.emplace_back();
      CUMULO_RETURN_IF_ERROR(zone.has_traffic() ? AddStreet(zone.traffic()) : AddShape(zone));
      Close();
    }
    return std::move(tables_);
  }

 private:
  int index() const { return static_cast<int>(tables_.laws.size()) - 1; }

  absl::Status AddShape(const v1::Zone& zone) {
    const std::vector<ZoneCell> cells = CellsOf(zone, grid_);
    if (zone.has_fan()) return AddFan(zone.fan(), cells);
    if (zone.has_actuator_disc()) return AddDisc(zone.actuator_disc(), cells);
    tables_.laws.back().kind = ZoneLaw::kPorous;
    tables_.laws.back().porous = LawOfMedium(zone.porous(), spec_.fluid(), plan_.units);
    for (const ZoneCell& cell : cells) {
      CUMULO_RETURN_IF_ERROR(Add(cell, frame_.VelocityAt(cell.point) / plan_.units.velocity()));
    }
    return absl::OkStatus();
  }

  absl::Status AddFan(const v1::Fan& fan, const std::vector<ZoneCell>& cells) {
    const std::string field = field_ + ".fan.velocity";
    tables_.laws.back().kind = ZoneLaw::kFan;
    CUMULO_ASSIGN_OR_RETURN(VectorFormula formula,
                            VectorFormula::Parse(fan.velocity(), spec_.parameters(), field));
    for (const ZoneCell& cell : cells) {
      const Vec3 velocity = formula(cell.point) / plan_.units.velocity();
      if (!std::isfinite(Norm(velocity))) {
        return NotFinite(field, cell.point, plan_.lattice.dimensions);
      }
      CUMULO_RETURN_IF_ERROR(Add(cell, velocity));
    }
    return absl::OkStatus();
  }

  absl::Status AddDisc(const v1::ActuatorDisc& disc, const std::vector<ZoneCell>& cells) {
    tables_.laws.back().kind = ZoneLaw::kDisc;
    const double shares = extents_[index()].cells / plan_.lattice.volume_share();
    const Vec3 half =
        -disc.thrust() / plan_.units.force() / 2 * Normalized(Vec3::From(disc.axis()));
    for (const ZoneCell& cell : cells)
      CUMULO_RETURN_IF_ERROR(Add(cell, cell.share / shares * half));
    return absl::OkStatus();
  }

  // The sites are stretched to fill the street, and the tick to make the top speed its limit.
  absl::Status AddStreet(const v1::Traffic& traffic) {
    const double sites = SitesOf(traffic);
    const double spacing = LengthOf(traffic) / sites;
    const double speeds =
        std::clamp(std::round(traffic.speed_limit() * kTickSeconds / spacing), 1., kMostSpeeds);
    const int level = plan_.lattice.level;
    const double tick =
        std::ldexp(speeds * spacing / traffic.speed_limit() / plan_.units.time, -level);
    tables_.laws.back().kind = ZoneLaw::kTraffic;
    tables_.laws.back().street = static_cast<int>(tables_.streets.size());
    tables_.streets.push_back(
        {.first_site = tables_.sites,
         .tick_steps = std::llround(std::clamp(tick, 1., 1e15)) << level,
         .sites = static_cast<int>(sites),
         .vehicles = traffic.vehicles(),
         .top_speed = static_cast<int>(speeds),
         .length = static_cast<float>(traffic.length() / spacing),
         .dawdling = static_cast<float>(traffic.dawdling()),
         .seed = static_cast<uint64_t>(index()) << 32 | static_cast<uint32_t>(traffic.seed())});
    tables_.sites += 2 * static_cast<int64_t>(sites);
    const double top_speed = traffic.speed_limit() / plan_.units.velocity();
    for (const StreetCell& on : CellsOf(traffic, grid_)) {
      CUMULO_RETURN_IF_ERROR(Add(on.cell, top_speed * on.direction, on.distance / spacing));
    }
    return absl::OkStatus();
  }

  // The values are those of ZoneRows.
  absl::Status Add(const ZoneCell& cell, const Vec3& vector, double place = 0) {
    const size_t depth = depths_[cell.id]++;
    if (depth == kMostOverlappingZones) {
      return CaseError(field_, absl::StrFormat("over %d zones meet at %s, which is past the limit; "
                                               "join some of them",
                                               kMostOverlappingZones,
                                               PointText(cell.point, plan_.lattice.dimensions)));
    }
    if (depth == tables_.layers.size()) tables_.layers.emplace_back();
    ZoneLayer& layer = tables_.layers[depth];
    const size_t lane = layer.cells.size() % kTileCells;
    if (lane == 0) {
      layer.zones.push_back(index());
      layer.data.resize(layer.zones.size() * ZoneRows::kCount * kTileCells);
    }
    layer.cells.push_back(cell.id);
    const auto put = [&](int row, double value) {
      layer.data[layer.data.size() - (ZoneRows::kCount - row) * kTileCells + lane] =
          static_cast<float>(value);
    };
    for (int axis = 0; axis < 3; ++axis) put(ZoneRows::kVector + axis, vector[axis]);
    put(ZoneRows::kShare, cell.share);
    put(ZoneRows::kPlace, place);

    put(ZoneRows::kRole, grid_.Owns(cell.id)                                 ? 1
                         : grid_.territory().IsFilled(grid_.CellOf(cell.id)) ? -1
                                                                             : 0);
    return absl::OkStatus();
  }

  // Fills up the zone's last tiles.
  void Close() {
    size_t cells = 0;
    for (ZoneLayer& layer : tables_.layers) {
      layer.cells.resize(layer.zones.size() * kTileCells);
      cells += kTileCells * std::ranges::count(layer.zones, index());
    }
    // No cell adds more than 1 in a step.
    tables_.laws.back().units =
        0x1p60F / static_cast<float>(std::bit_ceil(cells) << plan_.lattice.level);
  }

  const v1::Case& spec_;
  const std::vector<ZoneExtent>& extents_;
  const Plan& plan_;
  const Grid& grid_;
  Frame frame_;
  // By cell, the number of zones so far that it is in.
  std::vector<uint8_t> depths_;
  // The path of the zone at hand.
  std::string field_;
  ZoneTables tables_;
};

}  // namespace

absl::StatusOr<std::vector<ZoneExtent>> MeasureZones(const v1::Case& spec, const Layout& layout) {
  std::vector<ZoneExtent> extents;
  for (const v1::Zone& zone : spec.zones()) {
    ZoneExtent& extent = extents.emplace_back();
    if (!zone.has_traffic()) extent.ways = ZoneShape(zone, layout.coarsest()).Ways();
    for (const LevelLayout& level : layout.levels) {
      for (const ZoneCell& cell : CellsOf(zone, *level.grid)) {
        if (!level.grid->Owns(cell.id)) continue;
        const double share = cell.share * level.grid->lattice().volume_share();
        extent.cells += share;
        extent.centroid += share / extent.cells * (cell.point - extent.centroid);
      }
    }
    if (extent.cells > 0) continue;
    return CaseError(ItemPath("zones", extents.size() - 1),
                     absl::StrFormat("%s holds no fluid cell, and a cell is %g m; check its place "
                                     "and size, or use cells smaller than it is",
                                     QuotedExcerpt(zone.name()), layout.coarsest().cell_size));
  }
  return extents;
}

absl::StatusOr<ZoneTables> PlaceZones(const v1::Case& spec, const std::vector<ZoneExtent>& extents,
                                      const Plan& plan, const Grid& grid) {
  if (spec.zones().empty()) return ZoneTables{};
  return ZonePlacer(spec, extents, plan, grid).Place();
}

}  // namespace cumulo
