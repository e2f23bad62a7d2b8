#include "worker/grid/link_tables.h"

#include <absl/container/inlined_vector.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <bit>
#include <limits>
#include <map>

#include "common/plan/scheme.h"
#include "worker/grid/law_cells.h"
#include "worker/grid/patch_data.h"

namespace cumulo {
namespace {

// With fewer of the fluid's cells at a wall, BounceWalls saves less than its launches take.
constexpr double kLeastBouncedShare = 0.1;

class Packer {
 public:
  Packer(const Grid& grid, const CutLinks& cut, const std::vector<Surface>& surfaces,
         const std::vector<Condition>& conditions, const Plan& plan)
      : grid_(grid),
        cut_(cut),
        surfaces_(surfaces),
        conditions_(conditions),
        format_(plan.format),
        carries_(!plan.scalars.empty()),
        may_bounce_(IsUsual(plan.solver) && !carries_),
        places_(cut.links.size()) {}

  absl::StatusOr<LinkTables> Pack(const Units& units) && {
    LayOutPatchTiles();
    if (returned_rows_ * kTileCells > std::numeric_limits<uint32_t>::max()) {
      return OutOfMemory(
          "the surfaces cut more links than one device can number; use larger cells");
    }
    tbb::enumerable_thread_specific<std::map<int, Condition>> copies;
    std::vector<absl::Status> results(tables_.patch_tiles.size());
    tbb::parallel_for(size_t{0}, results.size(), [&](size_t tile) {
      results[tile] = FillPatchTile(tile, copies.local(), units.velocity());
    });
    for (const absl::Status& result : results) CUMULO_RETURN_IF_ERROR(result);

    LayOutCellTiles();
    tbb::parallel_for(size_t{0}, applied_.size(), [&](size_t cell) { FillSources(cell); });
    if (format_.precision == Precision::kMixed) ListCutWords();
    return std::move(tables_);
  }

 private:
  struct Member {
    const CutCell* cell = nullptr;
    uint32_t directions = 0;
    bool thin = false;
    bool paired = false;
    // Which launch of BounceWalls takes it, from 1 on; 0 for GatherLinks.
    uint8_t round = 0;
    bool overlap = false;

    // The cells of a tile have the same.
    std::pair<uint8_t, bool> kind() const { return {round, overlap}; }
  };

  // By patch.
  std::vector<std::vector<Member>> ListMembers() {
    std::vector<std::vector<Member>> members(surfaces_.size());
    tables_.patch_sizes.resize(surfaces_.size());
    tables_.area_share = grid_.lattice().area_share();
    const bool bounces =
        may_bounce_ && static_cast<double>(cut_.cells.size()) >=
                           kLeastBouncedShare * static_cast<double>(grid_.fluid_cells());
    for (const CutCell& cell : cut_.cells) {
      const bool simple =
          bounces && std::ranges::all_of(cut_.Of(cell), [&](const CutLink& link) {
            const Condition& condition = conditions_[link.patch];
            return condition.rule == Rule::kWall && !condition.moving && !link.thin && !link.paired;
          });
      if (!simple) applied_.push_back(&cell);
      uint8_t round = 0;
      for (const CutLink& link : cut_.Of(cell)) {
        std::vector<Member>& list = members[link.patch];
        const bool first = list.empty() || list.back().cell != &cell;
        if (first) {
          list.push_back({.cell = &cell,
                          .round = simple ? ++round : round,
                          .overlap = !OwnsSurface(grid_, cut_, cell, surfaces_, link.patch)});
        }
        const double share = list.back().overlap ? 0 : tables_.area_share;
        if (first) tables_.patch_sizes[link.patch].cells += share;
        list.back().directions |= 1U << link.direction;
        list.back().thin |= link.thin;
        list.back().paired |= link.paired;
        tables_.patch_sizes[link.patch].weight += share * Weight(link.direction);
      }
    }
    return members;
  }

  // Within a launch, the slow tiles come first, so that the quick ones fill the gaps at the end.
  // Then they are in the order of their cells, so that bodies side by side share the cache.
  void LayOutPatchTiles() {
    std::vector<std::vector<Member>> members = ListMembers();
    std::vector<std::pair<size_t, std::span<const Member>>> tiles;
    for (size_t patch = 0; patch < members.size(); ++patch) {
      std::ranges::stable_sort(members[patch], {}, &Member::kind);
      for (std::span<const Member> rest = members[patch]; !rest.empty();) {
        const auto most = rest.first(std::min<size_t>(rest.size(), kTileCells));
        tiles.emplace_back(patch,
                           rest.first(std::ranges::count(most, rest[0].kind(), &Member::kind)));
        rest = rest.subspan(tiles.back().second.size());
      }
    }
    std::ranges::sort(tiles, {}, [&](const auto& tile) {
      const Member& first = tile.second[0];
      return std::tuple(first.round, surfaces_[tile.first].rule == Rule::kSlip, first.cell,
                        tile.first);
    });
    tables_.round_ends.resize(1);
    for (const auto& [patch, cells] : tiles) {
      AddPatchTile(patch, cells);
      tables_.round_ends.resize(cells[0].round + 1);
      tables_.round_ends.back() = tables_.patch_tiles.size();
    }
    tables_.returned_bytes = returned_rows_ * kTileCells * format_.number_bytes();
    // A kernel may read one row past a tile.
    tables_.data.resize((data_rows_ + 1) * kTileCells);
  }

  void AddPatchTile(size_t patch, std::span<const Member> members) {
    const Condition& condition = conditions_[patch];
    PatchTile tile = {condition.rule, condition.moving, condition.driven,
                      carries_ && condition.rule != Rule::kSlip,
                      // Other tiles' links may be paired with those of an outlet or a slip face.
                      !carries_ && condition.rule != Rule::kSlip && condition.rule != Rule::kOutlet,
                      members[0].overlap, IsLayered(surfaces_[patch], condition.law),
                      static_cast<uint16_t>(patch), 0, static_cast<uint32_t>(returned_rows_),
                      static_cast<uint32_t>(data_rows_)};
    for (size_t lane = 0; lane < kTileCells; ++lane) {
      const Member member = lane < members.size() ? members[lane] : Member{};
      tile.directions |= member.directions;
      tile.thin |= member.thin;
      tile.summed &= !member.thin && !member.paired;
      tile_members_.push_back(member.cell);
      tables_.patch_cells.push_back(member.cell == nullptr ? 0 : member.cell->id);
    }
    if (members[0].round > 0) {
      tile.directions = kAllLinks;
    } else {
      returned_rows_ +=
          tile.summed ? format_.words : (tile.thin ? 2 : 1) * std::popcount(tile.directions);
    }
    data_rows_ += CountDataRows(tile, condition);
    tables_.patch_tiles.push_back(tile);
  }

  // `copies` are this thread's of the conditions.
  absl::Status FillPatchTile(size_t index, std::map<int, Condition>& copies, double velocity_unit) {
    const PatchTile& tile = tables_.patch_tiles[index];
    Condition& condition = copies.try_emplace(tile.patch, conditions_[tile.patch]).first->second;
    const int rows = std::popcount(tile.directions);
    for (int lane = 0; lane < kTileCells; ++lane) {
      const CutCell* cell = tile_members_[index * kTileCells + lane];
      if (cell == nullptr) break;
      for (const CutLink& link : cut_.Of(*cell)) {
        if (link.patch != tile.patch) continue;
        const int row = tile.summed ? 0 : RowOf(tile.directions, link.direction);
        const uint32_t returned = (tile.first_row + row) * kTileCells + lane;
        PlacesOf(link) = {returned, tile.summed ? kSummed : returned + rows * kTileCells};
      }
      if (tile.rule == Rule::kSlip) continue;
      CUMULO_RETURN_IF_ERROR(
          TileData(tile, tables_.data)
              .FillLane(lane, grid_, *cell, cut_, surfaces_[tile.patch], condition, velocity_unit));
    }
    return absl::OkStatus();
  }

  void LayOutCellTiles() {
    tables_.cell_tiles.resize((applied_.size() + kTileCells - 1) / kTileCells);
    tables_.cells.resize(tables_.cell_tiles.size() * kTileCells);
    tbb::parallel_for(size_t{0}, tables_.cell_tiles.size(), [&](size_t index) {
      CellTile& tile = tables_.cell_tiles[index];
      const size_t end = std::min((index + 1) * kTileCells, applied_.size());
      for (size_t i = index * kTileCells; i < end; ++i) {
        tables_.cells[i] = applied_[i]->id;
        tile.sums = std::max<uint32_t>(tile.sums, SumsOf(*applied_[i]).size());
        for (const CutLink& link : cut_.Of(*applied_[i])) {
          if (PlacesOf(link).leaving != kSummed) tile.directions |= 1U << link.direction;
          tile.thin |= link.thin;
        }
      }
    });
    uint32_t rows = 0;
    for (CellTile& tile : tables_.cell_tiles) {
      tile.first_row = rows;
      rows += tile.sums + (tile.thin ? 2 : 1) * std::popcount(tile.directions);
    }
    tables_.sources.resize(size_t{rows} * kTileCells);
  }

  // The places of a cell's first moment, in the summed tiles that it is in.
  absl::InlinedVector<uint32_t, 4> SumsOf(const CutCell& cell) {
    absl::InlinedVector<uint32_t, 4> sums;
    for (const CutLink& link : cut_.Of(cell)) {
      const auto [returned, leaving] = PlacesOf(link);
      if (leaving == kSummed && !std::ranges::contains(sums, returned)) sums.push_back(returned);
    }
    return sums;
  }

  void ListCutWords() {
    tables_.unrounded_size = tables_.cells.size() * (format_.words - kConservedWords);
    tables_.cut_words.resize(grid_.fluid().size());
    for (uint32_t i = 0; i < applied_.size(); ++i) {
      const MaskBit bit = BitOf(grid_.shape(), applied_[i]->id);
      CutWord& word = tables_.cut_words[bit.word];
      word = {word.bits | 1U << bit.place, word.bits == 0 ? i : word.first};
    }
  }

  void FillSources(size_t index) {
    const CutCell& cell = *applied_[index];
    const CellTile& tile = tables_.cell_tiles[index / kTileCells];
    const auto source = [&](size_t row) -> uint32_t& {
      return tables_.sources[(tile.first_row + row) * kTileCells + index % kTileCells];
    };
    size_t sum_row = 0;
    for (const uint32_t place : SumsOf(cell)) source(sum_row++) = place;
    for (const CutLink& link : cut_.Of(cell)) {
      if (PlacesOf(link).leaving == kSummed) continue;
      const size_t row = tile.sums + RowOf(tile.directions, link.direction);
      source(row) = PlacesOf(link.paired ? Reflection(cell, link) : link).returned;
      const CellId far =
          link.thin ? grid_.IdOf(Neighbour(grid_.lattice(), cell.at, StepOf(link.direction))) : 0;
      if (far == 0) continue;
      source(row + std::popcount(tile.directions)) =
          PlacesOf(*cut_.Find(far, Opposite(link.direction))).leaving;
    }
  }

  // The link that this one is paired with: that of the next cell along the face, which leans the
  // other way.
  const CutLink& Reflection(const CutCell& cell, const CutLink& link) const {
    const Int3 step = StepOf(link.direction);
    const Int3 along = AlongFaces(grid_.lattice(), cell.at, step);
    const CellId id = grid_.IdOf(Neighbour(grid_.lattice(), cell.at, along));
    return *cut_.Find(
        id, DirectionOf(step[0] - 2 * along[0], step[1] - 2 * along[1], step[2] - 2 * along[2]));
  }

  // In the buffer of returned values. What leaves is there only for a thin link, and a link of a
  // summed tile has kSummed in its place.
  static constexpr uint32_t kSummed = 0;
  struct Places {
    uint32_t returned, leaving;
  };
  Places& PlacesOf(const CutLink& link) { return places_[&link - cut_.links.data()]; }

  const Grid& grid_;
  const CutLinks& cut_;
  const std::vector<Surface>& surfaces_;
  const std::vector<Condition>& conditions_;
  StateFormat format_;
  // Scalars need each link's two populations.
  bool carries_;
  bool may_bounce_;
  LinkTables tables_;
  // The cells for ApplyLinks.
  std::vector<const CutCell*> applied_;
  // By tile and lane.
  std::vector<const CutCell*> tile_members_;
  std::vector<Places> places_;
  // The first rows stay zero, for links that are not cut.
  size_t returned_rows_ = format_.words;
  size_t data_rows_ = 0;
};

// Returns what the inlet then brings.
double MeterInflow(std::span<LinkTables* const> levels, size_t patch, const Condition& condition,
                   const Units& units) {
  // Each with its share in the flow.
  std::vector<std::pair<TileData, double>> tiles;
  for (LinkTables* level : levels) {
    for (const PatchTile& tile : level->patch_tiles) {
      if (tile.patch != patch) continue;
      tiles.emplace_back(TileData(tile, level->data), tile.overlap ? 0 : level->area_share);
    }
  }
  const auto inflow = [&](int mode) {
    double sum = 0;
    for (const auto& [tile, share] : tiles) sum += share * tile.Inflow(mode);
    return sum;
  };
  const double steady = inflow(0);
  if (!condition.flow_rate || *condition.flow_rate * steady <= 0) return steady;
  const double wanted = *condition.flow_rate / units.flow_rate();
  for (int mode = condition.modes() - 1; mode >= 0; --mode) {
    const double stray = mode == 0 ? 0 : inflow(mode);
    for (auto& [tile, share] : tiles) {
      tile.Mix(mode, wanted / steady, -stray / steady * wanted / steady);
    }
  }
  return wanted;
}

}  // namespace

absl::StatusOr<LinkTables> PackLinks(const Grid& grid, const CutLinks& cut,
                                     const std::vector<Surface>& surfaces,
                                     const std::vector<Condition>& conditions, const Plan& plan) {
  return Packer(grid, cut, surfaces, conditions, plan).Pack(plan.units);
}

std::vector<PatchSize> MeterPatches(std::span<LinkTables* const> levels,
                                    const std::vector<Condition>& conditions, const Units& units) {
  std::vector<PatchSize> sizes(conditions.size());
  for (size_t patch = 0; patch < sizes.size(); ++patch) {
    int spanned = 0;
    for (const LinkTables* level : levels) {
      sizes[patch].cells += level->patch_sizes[patch].cells;
      sizes[patch].weight += level->patch_sizes[patch].weight;
      spanned += level->patch_sizes[patch].cells > 0 ? 1 : 0;
    }
    const Rule rule = conditions[patch].rule;
    const bool drags = spanned > 1 && (rule == Rule::kWall || rule == Rule::kSlidingWall);
    if (!conditions[patch].moving || (rule != Rule::kInlet && !drags)) continue;
    sizes[patch].inflow = MeterInflow(levels, patch, conditions[patch], units);
  }
  return sizes;
}

}  // namespace cumulo
