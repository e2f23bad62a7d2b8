#include "worker/grid/cell_set.h"

#include <gmock/gmock.h>

#include <random>

namespace cumulo {
namespace {

constexpr CellBox kRoom = {{}, {9, 7, 6}};

CellSet RandomSet(std::mt19937& random) {
  std::vector<CellSet> boxes;
  for (int count = static_cast<int>(random() % 4); count > 0; --count) {
    CellBox box = kRoom;
    for (int axis = 0; axis < 3; ++axis) {
      box.first[axis] = static_cast<int>(random() % kRoom.size[axis]);
      box.size[axis] = 1 + static_cast<int>(random() % (kRoom.size[axis] - box.first[axis]));
    }
    boxes.emplace_back(box);
  }
  return Union(boxes);
}

void ExpectCells(const CellSet& set, const std::function<bool(const Int3&)>& holds) {
  int64_t count = 0;
  for (int64_t i = 0; i < kRoom.cells(); ++i) {
    ASSERT_EQ(set.Has(kRoom.CellAt(i)), holds(kRoom.CellAt(i))) << i;
    count += holds(kRoom.CellAt(i)) ? 1 : 0;
  }
  EXPECT_EQ(set.cells(), count);
}

TEST(CellSet, CombinesAsSetsDo) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const CellSet a = RandomSet(random), b = RandomSet(random);
    ExpectCells(Union(std::array{a, b}), [&](const Int3& at) { return a.Has(at) || b.Has(at); });
    ExpectCells(Within(a, b), [&](const Int3& at) { return a.Has(at) && b.Has(at); });
    ExpectCells(Without(a, b), [&](const Int3& at) { return a.Has(at) && !b.Has(at); });
  }
}

TEST(CellSet, GrowsAcrossPeriodicFacesOnly) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    Lattice lattice;
    lattice.size = kRoom.size;
    for (bool& periodic : lattice.periodic) periodic = random() % 2 == 0;
    const CellSet set = RandomSet(random);
    const bool round = trial % 2 == 0;
    ExpectCells(Grown(set, lattice, 2, round), [&](const Int3& at) {
      constexpr CellBox kSteps = {{-2, -2, -2}, {5, 5, 5}};
      for (int64_t i = 0; i < kSteps.cells(); ++i) {
        const Int3 step = kSteps.CellAt(i);
        if (round && Norm(Vec3::From(step)) > 2) continue;
        if (set.Has(lattice.Wrap({at[0] + step[0], at[1] + step[1], at[2] + step[2]}))) return true;
      }
      return false;
    });
  }
}

}  // namespace
}  // namespace cumulo
