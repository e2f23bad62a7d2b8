#include "worker/solver/absorbing_layers.h"

#include "worker/kernels/kernel.h"
#include "worker/solver/patches.h"

namespace cumulo {
namespace {

// A wave loses this many factors of e on its way through a layer, and as many on its way back.
constexpr double kDamping = 2.5;
constexpr double kHighestRate = 0.5;

// By index along an axis. The rate grows as the square of the depth, so that the edge reflects
// nothing.
std::vector<float> RatesAlong(const Setup& setup, const Lattice& part, int axis) {
  const Lattice lattice = Refined(setup.resolved, setup.plan.lattice, part.level);
  std::vector<float> rates(lattice.size[axis]);
  for (const v1::AbsorbingLayer& layer : setup.resolved.absorbing_layers()) {
    const double thickness = layer.thickness() / lattice.cell_size;
    const double deepest = std::min(3 * kDamping * kSoundSpeed / thickness, kHighestRate);
    for (const int named : layer.faces()) {
      const int face = named - v1::AbsorbingLayer::FACE_X_MIN;
      for (int i = 0; face / 2 == axis && i < lattice.size[axis] && i + 0.5 < thickness; ++i) {
        float& rate = rates[face % 2 == 0 ? i : lattice.size[axis] - 1 - i];
        rate = std::max(rate, static_cast<float>(deepest * std::pow(1 - (i + 0.5) / thickness, 2)));
      }
    }
  }
  rates.erase(rates.begin(), rates.begin() + (part.offset[axis] - lattice.offset[axis]));
  return rates;
}

}  // namespace

AbsorbingLayers::AbsorbingLayers(Device& device, const Setup& setup, const LevelSetup& level)
    : device_(device),
      forgetting_(static_cast<float>(1 / CrossingSteps(level.plan))),
      first_step_(std::max<int64_t>(1, StartedStep(level.plan))) {
  if (setup.resolved.absorbing_layers().empty()) return;
  const Lattice& lattice = level.plan.lattice;
  const std::array along = {RatesAlong(setup, lattice, 0), RatesAlong(setup, lattice, 1),
                            RatesAlong(setup, lattice, 2)};
  std::vector<CellId> cells;
  std::vector<float> rates;
  const Int3& size = lattice.size;
  for (int z = 0; z < size[2]; ++z) {
    for (int y = 0; y < size[1]; ++y) {
      for (int x = 0; x < size[0]; ++x) {
        const float rate = std::max({along[0][x], along[1][y], along[2][z]});
        const CellId id = rate > 0 ? level.grid->IdOf({x, y, z}) : 0;
        // A filled cell's running means would take in its spoilt states.
        if (id == 0 || level.grid->territory().IsFilled({x, y, z})) continue;
        cells.push_back(id);
        rates.push_back(rate);
      }
    }
  }
  cells.resize((cells.size() + kTileCells - 1) / kTileCells * kTileCells);
  rates.resize(cells.size());
  cells_ = Buffer(device, cells);
  rates_ = Buffer(device, rates);
  means_ = Buffer<float>(device, cells.size() * AbsorbWaves::kMeans);
}

void AbsorbingLayers::Absorb(const Sweep& sweep, const Riders& riders) const {
  if (cells_.size() == 0) return;
  device_.Launch(AbsorbWaves{.items = static_cast<int64_t>(cells_.size()) / kTileCells,
                             .bytes = static_cast<int64_t>(
                                 (2 + 2 * kConservedWords) * cells_.bytes() + 2 * means_.bytes()),
                             .cells = cells_.data(),
                             .rates = rates_.data(),
                             .means = means_.data(),
                             .state = sweep.out,
                             .riders = riders,
                             .forgetting = forgetting_,
                             .first_step = first_step_,
                             .clock = sweep.clock});
}

}  // namespace cumulo
