#include "worker/geometry/mesh/box_tree.h"

// Boost 1.74's Geometry includes headers that Boost itself calls deprecated.
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <span>
#include <utility>
#include <vector>

#include "worker/geometry/interval.h"

namespace cumulo {
namespace {

namespace geometry = boost::geometry;

using TreePoint = geometry::model::point<double, 3, geometry::cs::cartesian>;
using TreeBox = geometry::model::box<TreePoint>;
using Entry = std::pair<TreeBox, uint32_t>;
using Leaf = geometry::index::rtree<Entry, geometry::index::linear<16>>;

TreeBox ToBox(const Bounds& box) {
  return {{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

template <size_t kAxis>
double Width(const TreeBox& box) {
  return box.max_corner().get<kAxis>() - box.min_corner().get<kAxis>();
}

}  // namespace

// An R-tree is packed on one thread, so a large set is first halved, again and again, across its
// longest side.
struct BoxTree::Tree {
  static constexpr size_t kLargestLeaf = 1 << 15;

  explicit Tree(std::span<Entry> entries) {
    for (const Entry& entry : entries) geometry::expand(box, entry.first);
    if (entries.size() <= kLargestLeaf) {
      leaf = Leaf(entries.begin(), entries.end());
      return;
    }
    const size_t half = entries.size() / 2;
    const auto halve = [&](auto axis) {
      std::ranges::nth_element(entries, entries.begin() + half, {}, [](const Entry& entry) {
        return geometry::get<geometry::min_corner, decltype(axis)::value>(entry.first);
      });
    };
    const double x = Width<0>(box), y = Width<1>(box), z = Width<2>(box);
    if (x >= y && x >= z) {
      halve(std::integral_constant<size_t, 0>());
    } else if (y >= z) {
      halve(std::integral_constant<size_t, 1>());
    } else {
      halve(std::integral_constant<size_t, 2>());
    }
    tbb::parallel_invoke([&] { low = std::make_unique<Tree>(entries.first(half)); },
                         [&] { high = std::make_unique<Tree>(entries.subspan(half)); });
  }

  void Search(const TreeBox& region, absl::FunctionRef<void(uint32_t)> visit) const {
    if (!geometry::intersects(box, region)) return;
    if (low != nullptr) {
      low->Search(region, visit);
      high->Search(region, visit);
      return;
    }
    leaf.query(
        geometry::index::intersects(region),
        boost::make_function_output_iterator([&](const Entry& entry) { visit(entry.second); }));
  }

  TreeBox box = ToBox(kNoBounds);
  Leaf leaf;
  std::unique_ptr<Tree> low, high;
};

BoxTree::BoxTree(size_t count, absl::FunctionRef<Bounds(size_t)> box_of) {
  std::vector<Entry> entries(count);
  tbb::parallel_for(size_t{0}, count, [&](size_t i) { entries[i] = {ToBox(box_of(i)), i}; });
  tree_ = std::make_unique<Tree>(entries);
}

BoxTree::~BoxTree() = default;

void BoxTree::Search(const Bounds& region, absl::FunctionRef<void(uint32_t)> visit) const {
  tree_->Search(ToBox(region), visit);
}

}  // namespace cumulo
