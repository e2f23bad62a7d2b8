#include "worker/solver/instruments/plane_averages.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "worker/kernels/kernel.h"
#include "worker/output/csv.h"
#include "worker/solver/instruments/running_sums.h"

namespace cumulo {
namespace {

// A run's bricks have consecutive slots, so its part of each layer is one piece.
std::vector<LayerPiece> CutLayers(const Grid& grid, int axis) {
  const BrickShape shape = grid.shape();
  const Int3 strides = {1, shape.width, shape.cells()};
  const int along = axis == 0 ? 1 : 0, across = axis == 2 ? 1 : 2;
  std::vector<LayerPiece> pieces;
  for (size_t index = 0; index < grid.runs().size(); ++index) {
    const Run& run = grid.runs()[index];
    const Int3 size = {run.width, run.height, run.depth};
    const CellId slot =
        grid.run_slots()[index * grid.slots_a_run() + Run::kSlotsInPlane + Run::kOwnSlot];
    for (int i = 0; i < size[axis]; ++i) {
      const CellId first = slot * shape.cells() + i * strides[axis];
      pieces.push_back({grid.CellOf(first)[axis], first, size[along], strides[along], size[across],
                        strides[across]});
    }
  }
  return pieces;
}

// Where each level's layers start among those of all, and where the last one's end.
std::vector<size_t> FirstLayers(const Setup& setup, int axis) {
  std::vector<size_t> first = {0};
  for (const auto& level : setup.territories)
    first.push_back(first.back() + level->lattice.size[axis]);
  return first;
}

// A row of the profile. It is as thick as its largest cells, which hold no finer detail.
using Slab = std::vector<Layer>;

std::vector<Slab> ListSlabs(const Territories& levels, int axis) {
  std::vector<Slab> slabs;
  for (const Layer& layer : ListLayers(levels, axis)) {
    const size_t level = layer.coarsest;
    if (slabs.empty() || slabs.back()[0].coarsest != level ||
        slabs.back()[0].places[level] != layer.places[level]) {
      slabs.emplace_back();
    }
    slabs.back().push_back(layer);
  }
  return slabs;
}

class PlaneAverages : public RunningSums<LayerSums> {
 public:
  PlaneAverages(const Rig& rig, int axis, std::vector<Slab> layers)
      : RunningSums(rig, absl::StrFormat("profiles/%c.csv", "xyz"[axis]), "",
                    FirstLayers(rig.setup, axis).back(), layers.size(), Velocity(rig)),
        axis_(axis),
        inverse_speed_(1 / static_cast<float>(rig.setup.plan.timing.expected_speed)),
        layers_(std::move(layers)),
        first_(FirstLayers(rig.setup, axis)) {
    for (const Level& level : rig.nest.levels())
      pieces_.emplace_back(rig.device, CutLayers(level.grid(), axis));
  }

 private:
  void AddTo(const Level& level, int scalar, LayerSums* sums) const override {
    const Buffer<LayerPiece>& pieces = pieces_[level.number()];
    if (pieces.size() == 0) return;
    rig().device.Launch(
        SumLayers{.items = static_cast<int64_t>(pieces.size()),
                  .bytes = level.grid().fluid_cells() * int64_t{sizeof(Flow<float>)},
                  .bricks = level.owned_bricks(),
                  .state = level.state(),
                  .force = level.force(),
                  .scalar = level.scalar_state(scalar),
                  .inverse_expected_speed = inverse_speed_,
                  .pieces = pieces.data(),
                  .sums = sums + first_[level.number()]});
  }

  Means MeansOf(const Summed<LayerSums>& summed, size_t layer) const override {
    const auto velocity = [&](int axis) {
      return Mean(summed, layer, LayerSums::kVelocity + axis) / inverse_speed_;
    };
    return {velocity(0), velocity(1), velocity(2),
            Mean(summed, layer, LayerSums::kDensity, LayerSums::kUnitsOfDensity)};
  }

  absl::Status Write(const Summed<LayerSums>& last,
                     const Summed<LayerSums>& window) const override {
    const Lattice& lattice = rig().setup.plan.lattice;
    std::string csv = absl::StrFormat("%c,fluid_fraction%s%s%s", "xyz"[axis_], FlowColumns(""),
                                      FlowColumns("mean_"), FlowColumns("", "_uncertainty"));
    for (const auto& [a, b] : kPairs) {
      absl::StrAppendFormat(&csv, ",reynolds_stress_%c%c", "xyz"[a], "xyz"[b]);
    }
    for (const v1::Scalar& scalar : rig().setup.resolved.scalars()) {
      absl::StrAppendFormat(&csv, ",%1$s,mean_%1$s,%1$s_uncertainty", scalar.name());
    }
    for (size_t layer = 0; layer < layers_.size(); ++layer) {
      const double fluid = Sum(last, layer, LayerSums::kCells);
      absl::StrAppendFormat(&csv, "\n%.12g,%.12g", Center(layers_[layer][0]),
                            fluid * lattice.size[axis_] / static_cast<double>(lattice.cells()));
      for (const auto& values :
           {FlowAt(last, layer), FlowAt(window, layer), FlowUncertainty(window, layer)}) {
        for (const double value : values) absl::StrAppend(&csv, ",", CsvNumber(value));
      }
      AddStresses(window, layer, csv);
      for (int i = 0; i < scalars(); ++i) {
        for (const double value : {ScalarAt(last, i, layer), ScalarAt(window, i, layer),
                                   ScalarUncertainty(window, i, layer)}) {
          absl::StrAppend(&csv, ",", CsvNumber(value));
        }
      }
    }
    return rig().results.folder().Write(name(), csv + "\n");
  }

  static constexpr std::pair<int, int> kPairs[] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

  double Center(const Layer& layer) const {
    const int place = layer.places[layer.coarsest];
    return rig().setup.territories[layer.coarsest]->lattice.Center({place, place, place})[axis_];
  }

  // Over the levels that a slab meets, in faces of the coarsest cells.
  double Sum(const Summed<LayerSums>& summed, size_t layer, int quantity) const {
    double sum = 0, thickness = 0;
    const LayerSums* sums = &summed.sums[layer / layers_.size() * first_.back()];
    for (const Layer& part : layers_[layer % layers_.size()]) {
      const double weight = std::ldexp(1, -static_cast<int>(part.places.size()));
      thickness += weight;
      for (size_t level = 0; level < part.places.size(); ++level) {
        sum += weight * rig().setup.territories[level]->lattice.area_share() *
               Signed(sums[first_[level] + part.places[level]].of[quantity]);
      }
    }
    return sum / thickness;
  }

  // NaN if there is no fluid, or no instant.
  double Mean(const Summed<LayerSums>& summed, size_t layer, int quantity,
              double units = LayerSums::kUnitsOfSpeed) const {
    const double cells = summed.count > 0 ? Sum(summed, layer, LayerSums::kCells) : 0;
    return cells > 0 ? Sum(summed, layer, quantity) / units / cells : NAN;
  }

  void AddStresses(const Summed<LayerSums>& window, size_t layer, std::string& csv) const {
    const Means means = MeansOf(window, layer);
    int quantity = LayerSums::kProducts;
    for (const auto& [a, b] : kPairs) {
      double covariance =
          Mean(window, layer, quantity++) / inverse_speed_ / inverse_speed_ - means[a] * means[b];
      if (a == b && covariance < 0) covariance = 0;
      absl::StrAppend(&csv, ",", CsvNumber(Speed(a) * Speed(b) * covariance));
    }
  }

  int axis_;
  float inverse_speed_;
  std::vector<Slab> layers_;
  // Both by level.
  std::vector<size_t> first_;
  std::vector<Buffer<LayerPiece>> pieces_;
};

}  // namespace

void AddPlaneAverages(const Rig& rig, InstrumentList& instruments) {
  for (const int named : rig.setup.resolved.output().profiles()) {
    const int axis = named - v1::Output::PROFILE_X;
    instruments.push_back(
        std::make_unique<PlaneAverages>(rig, axis, ListSlabs(rig.setup.territories, axis)));
  }
}

}  // namespace cumulo
