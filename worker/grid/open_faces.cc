#include "worker/grid/open_faces.h"

#include <tbb/parallel_for.h>

namespace cumulo {
namespace {

// Of the 32 cells from (x, y, z) on, in a run.
OpenFaces OpenFacesOf(const Grid& grid, const std::vector<uint32_t>& usable, const Run& run,
                      const int* slots, int x, int y, int z) {
  const BrickShape shape = grid.shape();
  const auto bits = [&](int dx, int dy, int dz) {
    const MaskBit bit = BitOf(shape, CellInRun(run, slots, shape, x + dx, y + dy, z + dz));
    return usable[bit.word] >> bit.place;
  };
  const uint32_t own = bits(0, 0, 0);
  const int count = std::min(32, run.width - x);
  OpenFaces open = {{own << 1 | (bits(-1, 0, 0) & 1),
                     own >> 1 | (bits(count, 0, 0) & 1) << (count - 1), bits(0, -1, 0),
                     bits(0, 1, 0), bits(0, 0, -1), bits(0, 0, 1)}};
  for (uint32_t& face : open.bits) face &= own;
  return open;
}

}  // namespace

std::vector<OpenFaces> FindOpenFaces(const Grid& grid) {
  const BrickShape shape = grid.shape();
  const std::vector<uint32_t> usable = grid.FluidWithout(grid.territory().outermost);
  std::vector<OpenFaces> open(usable.size());
  tbb::parallel_for(size_t{0}, grid.runs().size(), [&](size_t index) {
    const Run& run = grid.runs()[index];
    const int* slots = &grid.run_slots()[index * grid.slots_a_run()];
    for (int z = 0; z < run.depth; ++z) {
      for (int y = 0; y < run.height; ++y) {
        for (int x = 0; x < run.width; x += 32) {
          open[BitOf(shape, CellInRun(run, slots, shape, x, y, z)).word] =
              OpenFacesOf(grid, usable, run, slots, x, y, z);
        }
      }
    }
  });
  for (const ThinLink& link : grid.thin_links()) {
    const MaskBit bit = BitOf(shape, link.id);
    for (int face = 0; face < 6; ++face) {
      if (link.direction == DirectionThrough(face)) open[bit.word].bits[face] &= ~(1U << bit.place);
    }
  }
  return open;
}

}  // namespace cumulo
