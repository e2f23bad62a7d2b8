#include "worker/solver/scalars/tables.h"

#include <cmath>
#include <numeric>

#include "common/case/forcing_defaults.h"
#include "worker/solver/forcing/zone_cells.h"
#include "worker/solver/scalars/solid_tables.h"

namespace cumulo {
namespace {

// In lattice units. With none at all, a wall's flux would have no value to go with it.
constexpr double kLeastDiffusivity = 1e-12;

std::vector<SourceCell> ListSourceCells(const v1::Zone& zone, const Grid& grid) {
  std::vector<SourceCell> cells;
  const auto add = [&](const ZoneCell& cell, double place) {
    cells.push_back({cell.id, cell.share, static_cast<float>(place), grid.Owns(cell.id)});
  };
  if (!zone.has_traffic()) {
    for (const ZoneCell& cell : CellsOf(zone, grid)) add(cell, 0);
    return cells;
  }
  const double spacing = LengthOf(zone.traffic()) / SitesOf(zone.traffic());
  for (const StreetCell& on : CellsOf(zone.traffic(), grid)) add(on.cell, on.distance / spacing);
  return cells;
}

// What a source is spread over, in the coarsest cells: its zone, or a vehicle as the grid has it.
double SourceVolume(const Setup& setup, int zone) {
  const ZoneTables& zones = setup.levels[0].zones;
  if (zones.laws[zone].kind != ZoneLaw::kTraffic) return setup.zones[zone].cells;
  const Street& street = zones.streets[zones.laws[zone].street];
  std::vector<double> sites(street.sites);
  for (const LevelSetup& level : setup.levels) {
    for (const SourceCell& cell : level.carried.zone_cells.at(zone)) {
      if (cell.owned)
        sites[street.Wrap(static_cast<int>(cell.place))] +=
            cell.share * level.plan.lattice.volume_share();
    }
  }
  // The street may leave the fluid.
  const double fullest = std::ranges::max(sites);
  std::erase_if(sites, [&](double volume) { return volume < fullest / 2; });
  return street.length * std::reduce(sites.begin(), sites.end()) /
         static_cast<double>(sites.size());
}

void AddSources(const v1::Case& spec, int scalar, ScalarInputs& inputs, Setup& setup) {
  const ScalarUnits& units = setup.plan.scalars[scalar];
  for (int zone = 0; zone < spec.zones_size(); ++zone) {
    const auto source = spec.scalars(scalar).sources().find(spec.zones(zone).name());
    if (source == spec.scalars(scalar).sources().end()) continue;
    for (LevelSetup& level : setup.levels) {
      if (level.carried.zone_cells.contains(zone)) continue;
      level.carried.zone_cells[zone] = ListSourceCells(spec.zones(zone), *level.grid);
    }
    const double rise = RateOf(source->second, spec.fluid()) /
                        (SourceVolume(setup, zone) * setup.plan.units.volume()) / units.scale;
    inputs.NoteGain(rise);
    if (source->second.decay() > 0) inputs.NoteValue(static_cast<float>(units.ToLattice(0)));
    for (LevelSetup& level : setup.levels) {
      const double step = level.plan.units.time;
      level.carried.scalars[scalar].sources.push_back(
          {zone, static_cast<float>(rise * step),
           static_cast<float>(-std::expm1(-source->second.decay() * step))});
    }
  }
}

ScalarTables TablesOnLevel(const v1::Scalar& scalar, const LevelSetup& level,
                           ScalarInputs& inputs) {
  ScalarTables tables;
  tables.law.diffusivity = static_cast<float>(
      std::max(scalar.diffusivity() / level.plan.units.viscosity(), kLeastDiffusivity));
  tables.law.eddy_share = static_cast<float>(1 / scalar.turbulent_prandtl());
  inputs.NoteStart(*level.grid);
  const ContactTables& found = level.carried.contacts;
  for (size_t i = 0; i < found.contacts.size(); ++i) {
    tables.settings.push_back(inputs.At(found.contacts[i].patch, found.feet[i]));
  }
  tables.entering.resize(level.links.patch_cells.size());
  for (size_t i = 0; i < tables.entering.size(); ++i) {
    const PatchTile& tile = level.links.patch_tiles[i / kTileCells];
    const CellId id = level.links.patch_cells[i];
    if (id == 0 || !IsOpen(tile.rule)) continue;
    const Port& port = level.conditions[tile.patch].port;
    const Vec3 center = level.plan.lattice.Center(level.grid->CellOf(id));
    tables.entering[i] = inputs.EnteringAt(
        tile.patch, center - Dot(center - port.center, port.normal) * port.normal);
  }
  return tables;
}

// On the finest level at which the fluid touches any.
absl::StatusOr<SolidGrid> CutSolids(const v1::Case& spec, const Setup& setup) {
  const auto conducts = [&](const Contact& contact) {
    return contact.counts && setup.surfaces[contact.patch].conducts;
  };
  int level = setup.finest();
  while (level > 0 && std::ranges::none_of(setup.levels[level].carried.contacts.contacts, conducts))
    --level;
  return SolidGrid::Cut(spec, setup.scene, Refined(spec, setup.plan.lattice, level));
}

}  // namespace

absl::Status AddScalars(const v1::Case& spec, const Layout& layout, Setup& setup) {
  if (spec.scalars().empty()) return absl::OkStatus();
  for (size_t index = 0; index < setup.levels.size(); ++index) {
    LevelSetup& level = setup.levels[index];
    level.carried.contacts = FindContacts(*level.grid, layout.levels[index].cut, setup.surfaces,
                                          level.conditions, level.plan.units);
  }
  CUMULO_ASSIGN_OR_RETURN(setup.conduction.grid, CutSolids(spec, setup));
  for (int scalar = 0; scalar < spec.scalars_size(); ++scalar) {
    CUMULO_ASSIGN_OR_RETURN(ScalarInputs inputs, ScalarInputs::Of(spec, scalar, setup));
    for (LevelSetup& level : setup.levels) {
      level.carried.scalars.push_back(TablesOnLevel(spec.scalars(scalar), level, inputs));
    }
    AddSources(spec, scalar, inputs, setup);
    if (scalar == HeatScalar(spec) && !setup.conduction.grid.blocks().empty())
      CUMULO_RETURN_IF_ERROR(ConnectSolids(spec, inputs, setup));
    CUMULO_RETURN_IF_ERROR(inputs.status());
    if (!spec.scalars(scalar).limiter()) continue;
    for (LevelSetup& level : setup.levels) {
      level.carried.scalars[scalar].law.lowest = inputs.lowest();
      level.carried.scalars[scalar].law.highest = inputs.highest();
    }
  }
  return absl::OkStatus();
}

size_t ScalarTableBytes(const Setup& setup) {
  const size_t scalars = setup.plan.scalars.size();
  if (scalars == 0) return 0;
  const ConductionTables& solids = setup.conduction;
  size_t bytes = solids.nodes.size() * (sizeof(SolidNode) + 4 * sizeof(double)) +
                 solids.bonds.size() * sizeof(SolidBond);
  for (const LevelSetup& level : setup.levels) {
    bytes += level.carried.contacts.bytes(scalars) + level.links.returned_bytes +
             scalars * level.links.patch_cells.size() * sizeof(float);
    for (const auto& entry : level.carried.zone_cells)
      bytes += entry.second.size() * sizeof(SourceCell);
  }
  return bytes;
}

}  // namespace cumulo
