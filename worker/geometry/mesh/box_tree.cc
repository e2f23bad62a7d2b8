#include "worker/geometry/mesh/box_tree.h"

// Boost 1.74's Geometry includes headers that Boost itself calls deprecated.
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>
#include <utility>
#include <vector>

namespace cumulo {
namespace {

namespace geometry = boost::geometry;

using Point = geometry::model::point<double, 3, geometry::cs::cartesian>;
using Box = geometry::model::box<Point>;
using Entry = std::pair<Box, uint32_t>;

Box ToBox(const Bounds& box) {
  return {{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

}  // namespace

struct BoxTree::Tree : geometry::index::rtree<Entry, geometry::index::linear<16>> {
  using rtree::rtree;
};

BoxTree::BoxTree(size_t count, absl::FunctionRef<Bounds(size_t)> box_of) {
  std::vector<Entry> entries(count);
  for (size_t i = 0; i < count; ++i) entries[i] = {ToBox(box_of(i)), i};
  tree_ = std::make_unique<Tree>(entries.begin(), entries.end());
}

BoxTree::~BoxTree() = default;

void BoxTree::Search(const Bounds& region, absl::FunctionRef<void(uint32_t)> visit) const {
  tree_->query(
      geometry::index::intersects(ToBox(region)),
      boost::make_function_output_iterator([&](const Entry& entry) { visit(entry.second); }));
}

}  // namespace cumulo
