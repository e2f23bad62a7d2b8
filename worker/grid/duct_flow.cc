#include "worker/grid/duct_flow.h"

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCholesky>
#include <cmath>

namespace cumulo {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;

constexpr int kFrequencies = 5;

// Orthonormal columns that span the responses to a uniform push at several frequencies, from
// steady up to one whose boundary layer is half a cell thick.
MatrixXd Responses(const Sparse& laplacian, double cell_size, int count) {
  const auto nodes = laplacian.rows();
  Sparse identity(nodes, nodes);
  identity.setIdentity();
  MatrixXd basis(nodes, count);
  double lowest = 0;
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    const double highest = 4 / (cell_size * cell_size);
    const double shift =
        i == 0 ? 0 : 3 * lowest * std::pow(highest / (3 * lowest), (i - 1.) / (count - 2));
    VectorXd response =
        Eigen::SimplicialLDLT<Sparse>(laplacian + shift * identity).solve(VectorXd::Ones(nodes));
    if (i == 0) lowest = 1 / response.mean();
    response.normalize();
    for (int pass = 0; pass < 2; ++pass) {
      response -= basis.leftCols(kept) * (basis.leftCols(kept).transpose() * response);
    }
    if (response.norm() > 1e-8) basis.col(kept++) = response.normalized();
  }
  return basis.leftCols(kept);
}

}  // namespace

struct DuctFlow::Laplacian {
  std::vector<Eigen::Triplet<double>> entries;
};

DuctFlow::DuctFlow(const Section& section, bool pulsing) : origin_(section.seeds.front()) {
  const Vec3 other =
      section.dimensions == 2 || std::abs(section.normal.z) < 0.9 ? Vec3::Unit(2) : Vec3::Unit(0);
  axes_[0] = Normalized(Cross(section.normal, other));
  if (section.dimensions == 3) axes_[1] = Cross(section.normal, axes_[0]);
  // About 100 nodes across, and at least one a cell.
  const double across = std::pow(section.seeds.size(), 1. / (section.dimensions - 1));
  spacing_ = section.cell_size * std::min(1., across / 100);

  const Laplacian raster = Rasterize(section);
  const auto count = static_cast<int>(nodes_.size());
  Sparse laplacian(count, count);
  laplacian.setFromTriplets(raster.entries.begin(), raster.entries.end());
  const MatrixXd basis = Responses(laplacian, section.cell_size, pulsing ? kFrequencies + 1 : 1);
  const auto keep = [&](const VectorXd& shape) {
    shapes_.emplace_back(shape.begin(), shape.end());
  };
  const VectorXd steady = basis.col(0) / basis.col(0).mean();
  keep(steady);
  if (basis.cols() == 1) return;

  // The combinations that carry no flow, and among them those that decay on their own.
  const VectorXd flows = basis.colwise().sum();
  const MatrixXd rotation = flows.householderQr().householderQ();
  const MatrixXd still = basis * rotation.rightCols(basis.cols() - 1);
  const Eigen::SelfAdjointEigenSolver<MatrixXd> decays(still.transpose() * (laplacian * still));
  for (int mode = 0; mode < still.cols(); ++mode) {
    const VectorXd shape = std::sqrt(count) * still * decays.eigenvectors().col(mode);
    keep(shape);
    inertia_.push_back({decays.eigenvalues()[mode], shape.dot(steady) / count});
  }
}

Vec3 DuctFlow::PointAt(const Place& place) const {
  return origin_ + spacing_ * (place[0] * axes_[0] + place[1] * axes_[1]);
}

// Floods the section from its seeds. A wall between nodes keeps its true distance (Gibou et al.
// 2002).
DuctFlow::Laplacian DuctFlow::Rasterize(const Section& section) {
  std::vector<Place> found;
  const auto node_at = [&](const Place& place) {
    const auto [entry, is_new] = nodes_.emplace(place, found.size());
    if (is_new) found.push_back(place);
    return entry->second;
  };
  double reach = 0;
  for (const Vec3& seed : section.seeds) {
    const Vec3 offset = (seed - origin_) / spacing_;
    const Place place = {static_cast<int>(std::lround(Dot(offset, axes_[0]))),
                         static_cast<int>(std::lround(Dot(offset, axes_[1])))};
    if (!section.first_wall(seed, PointAt(place))) node_at(place);
    reach = std::max(reach, Norm(seed - origin_) + 2 * section.cell_size);
  }
  node_at({0, 0});

  Laplacian laplacian;
  const double scale = 1 / (spacing_ * spacing_);
  for (int node = 0; node < std::ssize(found); ++node) {
    for (int side = 0; side < 2 * (section.dimensions - 1); ++side) {
      Place next = found[node];
      next[side / 2] += side % 2 == 0 ? -1 : 1;
      std::optional<double> wall = section.first_wall(PointAt(found[node]), PointAt(next));
      // The flood stops where a gap in the mesh would let it run on.
      if (!wall && Norm(PointAt(next) - origin_) > reach) wall = 1;
      laplacian.entries.emplace_back(node, node, scale / std::max(wall.value_or(1), 1e-3));
      if (!wall) laplacian.entries.emplace_back(node, node_at(next), -scale);
    }
  }
  return laplacian;
}

double DuctFlow::At(int mode, const Vec3& point) const {
  const std::array<double, 2> at = {Dot(point - origin_, axes_[0]) / spacing_,
                                    Dot(point - origin_, axes_[1]) / spacing_};
  double sum = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const Place place = {static_cast<int>(std::floor(at[0])) + corner % 2,
                         static_cast<int>(std::floor(at[1])) + corner / 2};
    const auto node = nodes_.find(place);
    if (node == nodes_.end()) continue;
    sum += (1 - std::abs(at[0] - place[0])) * (1 - std::abs(at[1] - place[1])) *
           shapes_[mode][node->second];
  }
  return sum;
}

}  // namespace cumulo
