#pragma once

#include <cstdint>

namespace cumulo {

// A grid is a sparse set of equal bricks, one plane deep. Each has a slot in the state's storage.
// Slot 0 holds zeros, and stands for every brick that is absent.
struct BrickShape {
  int width = 0;
  int height = 0;

  constexpr int cells() const { return width * height; }
  // The words of the fluid mask in one row.
  constexpr int row_words() const { return (width + 31) / 32; }
};

// slot * cells + y * width + x. Id 0 is no cell.
using CellId = uint32_t;

// A vector's worth of cells along x in a brick, from a multiple of the vector's width on.
struct Row {
  CellId first;
};

// Bricks stacked along z, which one sweep marches through.
struct alignas(16) Run {
  static constexpr int kMaxDepth = 64;
  // The slots of the 3 x 3 bricks about the run, x fastest, in each plane from -1 to its depth.
  static constexpr int kSlotsInPlane = 9;
  static constexpr int kOwnSlot = 4;

  int depth;
  // The cells in use, and those of the lower neighbours; a brick at the domain's end has fewer.
  int16_t width, height, lower_width, lower_height;
};

// Along one axis: which of three bricks holds a coordinate from -1 up, and where.
struct RimPlace {
  int brick;
  int place;
};

constexpr RimPlace FindInRim(int coordinate, int size, int lower_size) {
  if (coordinate < 0) return {0, lower_size - 1};
  return coordinate < size ? RimPlace{1, coordinate} : RimPlace{2, 0};
}

// A cell of a run or of its rim. `slots` are the run's.
constexpr CellId CellInRun(const Run& run, const int* slots, BrickShape shape, int x, int y,
                           int z) {
  const RimPlace column = FindInRim(x, run.width, run.lower_width);
  const RimPlace row = FindInRim(y, run.height, run.lower_height);
  const CellId slot = slots[(z + 1) * Run::kSlotsInPlane + 3 * row.brick + column.brick];
  return slot * shape.cells() + row.place * shape.width + column.place;
}

// Which word of a mask holds a cell's bit.
constexpr int64_t MaskWord(BrickShape shape, int64_t slot, int y, int x) {
  return (slot * shape.height + y) * shape.row_words() + x / 32;
}

// The bits of a row in a fluid mask, from column `x` to the end of its word.
constexpr uint32_t FluidFrom(const uint32_t* fluid, BrickShape shape, int64_t slot, int y, int x) {
  return fluid[MaskWord(shape, slot, y, x)] >> (x % 32);
}

struct MaskBit {
  int64_t word;
  int place;
};

constexpr MaskBit BitOf(BrickShape shape, CellId cell) {
  const int place = static_cast<int>(cell % shape.cells());
  const int x = place % shape.width;
  return {MaskWord(shape, cell / shape.cells(), place / shape.width, x), x % 32};
}

constexpr bool IsFluid(const uint32_t* fluid, BrickShape shape, CellId cell) {
  const MaskBit bit = BitOf(shape, cell);
  return (fluid[bit.word] >> bit.place & 1) != 0;
}

// A grid's tables on the device.
struct BrickView {
  BrickShape shape;
  const Run* runs;
  // `slots_a_run` entries for each run.
  const int* slots;
  int slots_a_run;
  // One bit for each fluid cell, by slot and row.
  const uint32_t* fluid;
  // One periodic plane, in which streaming along z changes nothing.
  bool flat;
};

}  // namespace cumulo
