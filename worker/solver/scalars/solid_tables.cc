#include "worker/solver/scalars/solid_tables.h"

#include <Eigen/IterativeLinearSolvers>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

#include "common/case/wording.h"

namespace cumulo {
namespace {

// Conductances are in the coarsest level's units, as if the solid had the fluid's heat capacity.
class SolidConnector {
 public:
  SolidConnector(const v1::Case& spec, ScalarInputs& inputs, Setup& setup)
      : spec_(spec),
        inputs_(inputs),
        setup_(setup),
        tables_(setup.conduction),
        grid_(tables_.grid),
        heat_(HeatScalar(spec)),
        grips_(grid_.pieces().size()),
        wetted_(grid_.pieces().size()) {}

  absl::Status Connect() {
    tables_.nodes.resize(grips_.size() + 1);
    for (const SolidGrid::Block& block : grid_.blocks()) {
      for (int32_t node = block.first; node < block.end; ++node) AddNode(block, node);
    }
    for (LevelSetup& level : setup_.levels) AddContacts(level);
    PackBonds();
    CUMULO_RETURN_IF_ERROR(CheckWaysOut());
    SetInertia();
    return absl::OkStatus();
  }

 private:
  struct Pair {
    uint32_t from, to;
    float conductance;
  };

  double Diffusivity(int body) const {
    return spec_.bodies(body).solid().conductivity() / HeatCapacity(spec_.fluid()) /
           setup_.plan.units.viscosity();
  }
  // Of so many of the solids' cells in a body.
  double Resistance(int body, double cells) const {
    return std::ldexp(cells, -grid_.lattice().level) / Diffusivity(body);
  }

  void AddNode(const SolidGrid::Block& block, int32_t index) {
    const SolidPiece& piece = grid_.pieces()[index];
    const Units& units = setup_.plan.units;
    const double power = spec_.bodies(block.body).solid().power();
    SolidNode& node = tables_.nodes[index];
    node.volume = static_cast<float>(piece.volume * grid_.lattice().volume_share());
    node.source = piece.volume / block.volume * power / HeatCapacity(spec_.fluid()) /
                  units.flow_rate() / setup_.plan.scalars[heat_].scale;
    inputs_.NoteGain(power);
    tables_.start.push_back(inputs_.StartAt(grid_.Centroid(index)));
    for (const PieceSide& side : piece.sides) AddSide(block.body, index, side);
  }

  void AddSide(int body, int32_t index, const PieceSide& side) {
    // In cells. A piece that wraps round another may have its centroid on their side.
    constexpr double kNearest = 1. / 64;
    const SolidPiece& piece = grid_.pieces()[index];
    const int axis = side.way / 2;
    const double area = side.area * grid_.lattice().area_share();
    const double depth = side.place - piece.centroid[axis];
    const double resistance = Resistance(body, std::max(std::abs(depth), kNearest));
    if (!setup_.surfaces[side.patch].conducts) {
      const Vec3 point =
          grid_.Centroid(index) + depth * grid_.lattice().cell_size * Vec3::Unit(axis);
      // Only fluid enters at an inlet or an outlet.
      if (IsOpen(setup_.surfaces[side.patch].rule)) return;
      const ContactSetting setting = inputs_.At(side.patch, Clamped(point, grid_.lattice().domain));
      SolidNode& node = tables_.nodes[index];
      const bool held = setting.source == ContactSetting::kValue;
      const auto anchor = static_cast<float>(node.anchor + (held ? area / resistance : 0));
      node.source += setting.given * (held ? double{anchor} - node.anchor : area);
      node.anchor = anchor;
      return;
    }
    // The other piece has the same side, the other way.
    if (side.way % 2 == 0) return;
    Int3 cell = piece.cell;
    cell[axis] += side.crosses ? 1 : 0;
    const int32_t other = grid_.NodeIn(side.patch - kFaces, cell);
    if (other < 0 || other == index) return;
    const double beyond =
        grid_.pieces()[other].centroid[axis] + (side.crosses ? 1 : 0) - side.place;
    const auto conductance =
        static_cast<float>(area / (resistance + Resistance(side.patch - kFaces,
                                                           std::max(std::abs(beyond), kNearest))));
    pairs_.push_back({static_cast<uint32_t>(index), static_cast<uint32_t>(other), conductance});
    pairs_.push_back({static_cast<uint32_t>(other), static_cast<uint32_t>(index), conductance});
  }

  void AddContacts(LevelSetup& level) {
    const ContactTables& found = level.carried.contacts;
    for (size_t i = 0; i < found.contacts.size(); ++i) {
      const Contact& contact = found.contacts[i];
      const Surface& surface = setup_.surfaces[contact.patch];
      Vec3 way;
      const int32_t node =
          surface.conducts ? grid_.NodeBehind(surface.body, found.feet[i], way) : -1;
      if (node < 0) continue;
      const double depth = std::max(0., Dot(way, ToVec3(contact.normal)));
      level.carried.scalars[heat_].settings[i] = {
          node, static_cast<float>(Resistance(surface.body, depth / grid_.lattice().cell_size))};
      if (contact.counts) wetted_[node] += contact.area() * level.plan.lattice.area_share();
    }
  }

  void PackBonds() {
    std::ranges::stable_sort(pairs_, {}, &Pair::from);
    for (const auto& [from, to, conductance] : pairs_) {
      tables_.bonds.push_back({to, conductance});
      grips_[from] += conductance;
      ++tables_.nodes[from + 1].first_bond;
    }
    for (size_t i = 1; i < tables_.nodes.size(); ++i) {
      tables_.nodes[i].first_bond += tables_.nodes[i - 1].first_bond;
    }
  }

  // Heat that can neither leave nor be stored has no steady temperature.
  absl::Status CheckWaysOut() const {
    boost::disjoint_sets_with_storage<> joined(grips_.size());
    for (const Pair& pair : pairs_) joined.union_set(pair.from, pair.to);
    std::vector<bool> drained(grips_.size());
    for (const SolidGrid::Block& block : grid_.blocks()) {
      const bool stores = spec_.bodies(block.body).solid().has_density();
      for (int32_t node = block.first; node < block.end; ++node) {
        if (stores || wetted_[node] > 0 || tables_.nodes[node].anchor > 0)
          drained[joined.find_set(node)] = true;
      }
    }
    for (const SolidGrid::Block& block : grid_.blocks()) {
      for (int32_t node = block.first; node < block.end; ++node) {
        if (tables_.nodes[node].source == 0 || drained[joined.find_set(node)]) continue;
        return CaseError(ItemPath("bodies", block.body) + ".solid",
                         "the heat at " +
                             PointText(grid_.Centroid(node), grid_.lattice().dimensions) +
                             " has no way out, as no fluid touches that part; make what lies round "
                             "it a solid too");
      }
    }
    return absl::OkStatus();
  }

  // The least heat capacity, over the renewal, with which a node's steps are stable. A contact's
  // conductance is at most that over a quarter of a cell, or a wall law's, which is a small share
  // of the flow's speed.
  double Inertia(int32_t node) const {
    const double contact = 4 * setup_.levels.back().carried.scalars[heat_].law.diffusivity + 0.05;
    return 1.25 * (grips_[node] + tables_.nodes[node].anchor + contact * wetted_[node]) + 1e-9;
  }

  // The lowest frequency, in radians a step, at which the solids with no heat capacity would swing
  // against all that holds them: Rayleigh's quotient of their sag under their own inertia.
  double SlowestSwing(const std::vector<bool>& free) const {
    const auto size = static_cast<int32_t>(free.size());
    // A laminar layer is taken to be two cells thick, and a turbulent one's Stanton number 0.001.
    const double film =
        std::max<double>(std::ldexp(setup_.levels[0].carried.scalars[heat_].law.diffusivity,
                                    grid_.lattice().level - 1),
                         0.001 * setup_.plan.timing.expected_speed);
    std::vector<Eigen::Triplet<double>> entries;
    Eigen::VectorXd inertia = Eigen::VectorXd::Zero(size);
    for (int32_t node = 0; node < size; ++node) {
      if (free[node]) inertia[node] = Inertia(node);
      entries.emplace_back(
          node, node,
          grips_[node] + tables_.nodes[node].anchor + film * wetted_[node] + 1e-9 * Inertia(node));
    }
    for (const auto& [from, to, conductance] : pairs_) {
      if (free[from] && free[to]) entries.emplace_back(from, to, -conductance);
    }
    Eigen::SparseMatrix<double> stiffness(size, size);
    stiffness.setFromTriplets(entries.begin(), entries.end());
    Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> solver(
        stiffness);
    // A second or two. Fewer iterations only overrate it.
    solver.setTolerance(0.1).setMaxIterations(
        std::clamp<int64_t>(1e9 / std::ssize(entries), 10, 1000));
    const Eigen::VectorXd sag = solver.solve(inertia);
    return std::sqrt(sag.dot(stiffness * sag) / sag.dot(inertia.cwiseProduct(sag)));
  }

  // For those solids. It damps that swing critically.
  double QuickestRenewal() const {
    std::vector<bool> free(grips_.size());
    for (const SolidGrid::Block& block : grid_.blocks()) {
      std::fill(free.begin() + block.first, free.begin() + block.end,
                !spec_.bodies(block.body).solid().has_density());
    }
    return std::ranges::contains(free, true) ? std::clamp(2 * SlowestSwing(free), 1e-4, 1.) : 1;
  }

  void SetInertia() {
    const double quickest = QuickestRenewal();
    for (const SolidGrid::Block& block : grid_.blocks()) {
      const v1::Solid& solid = spec_.bodies(block.body).solid();
      const double ratio = solid.density() * solid.specific_heat() / HeatCapacity(spec_.fluid());
      for (int32_t index = block.first; index < block.end; ++index) {
        SolidNode& node = tables_.nodes[index];
        const double capacity =
            solid.has_density() ? ratio * node.volume : quickest * Inertia(index);
        node.response = static_cast<float>(1 / std::max(capacity, Inertia(index)));
        node.renewal = static_cast<float>(capacity * node.response);
      }
    }
  }

  const v1::Case& spec_;
  ScalarInputs& inputs_;
  Setup& setup_;
  ConductionTables& tables_;
  const SolidGrid& grid_;
  int heat_;
  // By node: the sum of its bonds, and its area in the fluid.
  std::vector<double> grips_, wetted_;
  std::vector<Pair> pairs_;
};

}  // namespace

absl::Status ConnectSolids(const v1::Case& spec, ScalarInputs& inputs, Setup& setup) {
  return SolidConnector(spec, inputs, setup).Connect();
}

}  // namespace cumulo
