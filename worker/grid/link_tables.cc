#include "worker/grid/link_tables.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <bit>
#include <limits>

#include "worker/grid/link_velocities.h"

namespace cumulo {
namespace {

// The row of a direction among those of a tile.
size_t RowOf(uint32_t directions, int direction) {
  return std::popcount(directions & ((1U << direction) - 1));
}

class Packer {
 public:
  Packer(const Grid& grid, const CutLinks& cut, const std::vector<Surface>& surfaces)
      : grid_(grid), cut_(cut), surfaces_(surfaces), place_of_link_(cut.links.size()) {}

  absl::StatusOr<LinkTables> Pack(double velocity_unit) && {
    LayOutPatchTiles();
    if (tables_.returned_size > std::numeric_limits<uint32_t>::max()) {
      return OutOfMemory(
          "the surfaces cut more links than one device can number; use larger cells");
    }
    tbb::enumerable_thread_specific<std::vector<Surface>> own_surfaces(surfaces_);
    std::vector<absl::Status> results(tables_.patch_tiles.size());
    tbb::parallel_for(size_t{0}, results.size(), [&](size_t tile) {
      results[tile] = FillPatchTile(tile, own_surfaces.local(), velocity_unit);
    });
    for (const absl::Status& result : results) CUMULO_RETURN_IF_ERROR(result);

    LayOutCellTiles();
    tbb::parallel_for(size_t{0}, cut_.cells.size(), [&](size_t cell) { FillSources(cell); });
    return std::move(tables_);
  }

 private:
  struct Member {
    const CutCell* cell = nullptr;
    uint32_t directions = 0;
  };

  std::vector<std::vector<Member>> ListMembers() {
    std::vector<std::vector<Member>> members(surfaces_.size());
    tables_.patch_sizes.resize(surfaces_.size());
    for (const CutCell& cell : cut_.cells) {
      for (const CutLink& link : cut_.Of(cell)) {
        std::vector<Member>& list = members[link.patch];
        if (list.empty() || list.back().cell != &cell) list.push_back({&cell});
        list.back().directions |= 1U << link.direction;
        tables_.patch_sizes[link.patch].weight += Weight(link.direction);
        tables_.patch_sizes[link.patch].cells = static_cast<int64_t>(list.size());
      }
    }
    return members;
  }

  // The slow tiles come first, so that the quick ones fill the gaps at the end.
  void LayOutPatchTiles() {
    std::vector<std::vector<Member>> members = ListMembers();
    for (const bool slip : {false, true}) {
      for (size_t patch = 0; patch < members.size(); ++patch) {
        if ((surfaces_[patch].rule == Rule::kSlip) != slip) continue;
        for (size_t first = 0; first < members[patch].size(); first += kTileCells) {
          const auto rest = std::span(members[patch]).subspan(first);
          AddPatchTile(patch, rest.first(std::min<size_t>(rest.size(), kTileCells)));
        }
      }
    }
    tables_.returned_size = returned_rows_ * kTileCells;
    tables_.data.resize(data_rows_ * kTileCells);
  }

  void AddPatchTile(size_t patch, std::span<const Member> members) {
    const Surface& surface = surfaces_[patch];
    PatchTile tile = {surface.rule,
                      surface.moving,
                      static_cast<uint16_t>(patch),
                      0,
                      static_cast<uint32_t>(returned_rows_),
                      static_cast<uint32_t>(data_rows_)};
    for (size_t lane = 0; lane < kTileCells; ++lane) {
      const Member member = lane < members.size() ? members[lane] : Member{};
      tile.directions |= member.directions;
      tile_members_.push_back(member.cell);
      tables_.patch_cells.push_back(member.cell == nullptr ? 0 : member.cell->id);
    }
    const int rows = std::popcount(tile.directions);
    returned_rows_ += rows;
    if (tile.rule != Rule::kSlip) data_rows_ += (tile.moving ? 2 : 1) * (3 + rows);
    tables_.patch_tiles.push_back(tile);
  }

  absl::Status FillPatchTile(size_t index, std::vector<Surface>& surfaces, double velocity_unit) {
    const PatchTile& tile = tables_.patch_tiles[index];
    const Lattice& lattice = grid_.lattice();
    const size_t velocity_row = 3 + std::popcount(tile.directions);
    for (size_t lane = 0; lane < kTileCells; ++lane) {
      const CutCell* cell = tile_members_[index * kTileCells + lane];
      if (cell == nullptr) break;
      const auto put = [&](size_t row, double value) {
        if (tile.rule == Rule::kSlip) return;
        tables_.data[(tile.first_data_row + row) * kTileCells + lane] = static_cast<float>(value);
      };
      LinkVelocities velocities;
      if (tile.moving) {
        CUMULO_ASSIGN_OR_RETURN(velocities, FindLinkVelocities(lattice, cell->at, cut_.Of(*cell),
                                                               tile.patch, surfaces[tile.patch]));
      }
      for (int axis = 0; axis < 3; ++axis) {
        put(axis, cell->at[axis] + 0.5 - lattice.size[axis] / 2.);
        if (tile.moving) put(velocity_row + axis, velocities.mean[axis] / velocity_unit);
      }
      for (const CutLink& link : cut_.Of(*cell)) {
        if (link.patch != tile.patch) continue;
        const size_t row = RowOf(tile.directions, link.direction);
        PlaceOf(link) = (tile.first_row + row) * kTileCells + lane;
        put(3 + row, tile.rule != Rule::kOutlet ? link.fraction
                     : link.paired              ? kPassedLink
                                                : kKeptLink);
        if (tile.moving)
          put(velocity_row + 3 + row, velocities.along[link.direction] / velocity_unit);
      }
    }
    return absl::OkStatus();
  }

  void LayOutCellTiles() {
    tables_.cell_tiles.resize((cut_.cells.size() + kTileCells - 1) / kTileCells);
    tables_.cells.resize(tables_.cell_tiles.size() * kTileCells);
    for (size_t i = 0; i < cut_.cells.size(); ++i) {
      tables_.cells[i] = cut_.cells[i].id;
      for (const CutLink& link : cut_.Of(cut_.cells[i])) {
        tables_.cell_tiles[i / kTileCells].directions |= 1U << link.direction;
      }
    }
    uint32_t rows = 0;
    for (CellTile& tile : tables_.cell_tiles) {
      tile.first_row = rows;
      rows += std::popcount(tile.directions);
    }
    tables_.sources.resize(size_t{rows} * kTileCells);
  }

  void FillSources(size_t index) {
    const CutCell& cell = cut_.cells[index];
    const CellTile& tile = tables_.cell_tiles[index / kTileCells];
    for (const CutLink& link : cut_.Of(cell)) {
      const size_t row = tile.first_row + RowOf(tile.directions, link.direction);
      tables_.sources[row * kTileCells + index % kTileCells] =
          PlaceOf(link.paired ? Reflection(cell, link) : link);
    }
  }

  // The link that this one is paired with: that of the next cell along the face, which leans the
  // other way.
  const CutLink& Reflection(const CutCell& cell, const CutLink& link) const {
    const Int3 step = StepOf(link.direction);
    const Int3 along = AlongFaces(grid_.lattice(), cell.at, step);
    const CellId id = grid_.IdOf(Neighbour(grid_.lattice(), cell.at, along));
    const auto links = cut_.Of(*std::ranges::lower_bound(cut_.cells, id, {}, &CutCell::id));
    const int direction =
        DirectionOf(step[0] - 2 * along[0], step[1] - 2 * along[1], step[2] - 2 * along[2]);
    return *std::ranges::find(links, direction, &CutLink::direction);
  }

  uint32_t& PlaceOf(const CutLink& link) { return place_of_link_[&link - cut_.links.data()]; }

  const Grid& grid_;
  const CutLinks& cut_;
  const std::vector<Surface>& surfaces_;
  LinkTables tables_;
  // By tile and lane.
  std::vector<const CutCell*> tile_members_;
  std::vector<uint32_t> place_of_link_;
  // Row 0 stays zero, for links that are not cut.
  size_t returned_rows_ = 1;
  size_t data_rows_ = 0;
};

}  // namespace

absl::StatusOr<LinkTables> PackLinks(const Grid& grid, const CutLinks& cut,
                                     const std::vector<Surface>& surfaces, double velocity_unit) {
  return Packer(grid, cut, surfaces).Pack(velocity_unit);
}

}  // namespace cumulo
