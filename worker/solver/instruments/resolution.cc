#include "worker/solver/instruments/resolution.h"

#include <absl/strings/str_format.h>

#include <numbers>

#include "worker/kernels/kernel.h"
#include "worker/solver/grid_map.h"

namespace cumulo {
namespace {

// In cells, of the waves that hold the velocity's gradients. A turbulence model allows for shorter.
constexpr double kShortestResolvedWave = 7;
constexpr double kShortestModelledWave = 4;
// Gradients below this share of the expected speed in a cell matter to no result.
constexpr double kSlightestSlope = 1e-3;
// A larger grid is sampled.
constexpr double kMostSampledCells = 1 << 24;

class Resolution : public Instrument {
 public:
  explicit Resolution(const Rig& rig) : rig_(rig) {}

  absl::Status WriteResults(Ending ending) override {
    if (ending != Ending::kEndTime && ending != Ending::kSteady) return absl::OkStatus();
    const Grid& grid = finest_.grid();
    CellBox box = {{}, grid.lattice().size};
    box.stride = std::max(
        1., std::ceil(std::cbrt(static_cast<double>(grid.fluid_cells()) / kMostSampledCells)));
    for (int& size : box.size) size = (size + box.stride - 1) / box.stride;
    sampled_cells_ = static_cast<double>(grid.fluid_cells()) /
                     static_cast<double>(grid.lattice().cells()) * static_cast<double>(box.cells());
    const GridMap map(rig_.device, grid, finest_.bricks().fluid);
    const Buffer<RoughnessTotals> totals(rig_.device, 1);
    rig_.device.Launch(SumRoughness{
        .items = box.cells(),
        .bytes = box.cells() * int64_t{sizeof(Flow<float>)},
        .box = box,
        .neighbours = map.neighbours(),
        .state = finest_.state(),
        .force = finest_.force(),
        .inverse_expected_speed = static_cast<float>(1 / rig_.setup.plan.timing.expected_speed),
        .totals = totals.data()});
    totals.Download({&totals_, 1});
    return absl::OkStatus();
  }

  void Summarize(Ending /*ending*/, v1::Summary& summary) const override {
    const double slopes = Signed(totals_.slopes) / RoughnessTotals::kUnits;
    if (slopes <= kSlightestSlope * kSlightestSlope * sampled_cells_) return;
    // For a wave, the second difference over the central one is 2 tan(pi / its length).
    const double ratio = std::sqrt(Signed(totals_.bends) / Signed(totals_.slopes));
    const double wave = std::numbers::pi / std::atan(ratio / 2);
    const Plan& plan = finest_.plan();
    const bool modelled = plan.solver.turbulence() != v1::Solver::TURBULENCE_NONE;
    const double wanted = modelled ? kShortestModelledWave : kShortestResolvedWave;
    if (wave >= wanted) return;
    const Int3 roughest = finest_.grid().CellOf(static_cast<CellId>(totals_.roughest));
    *summary.add_warnings() = MakeWarning(
        "under_resolved",
        absl::StrFormat(
            "the grid is too coarse for this flow, most of all near %s: its gradients "
            "lie in waves %.1f cells long, where %g are needed; see whether the results "
            "hold with smaller cells. The quantity resolution_indicators shows where",
            PointText(plan.lattice.Center(roughest), plan.lattice.dimensions), wave, wanted));
  }

 private:
  Rig rig_;
  // The others are coarse by choice.
  const Level& finest_ = rig_.nest.levels().back();
  RoughnessTotals totals_ = {};
  double sampled_cells_ = 0;
};

}  // namespace

void AddResolution(const Rig& rig, InstrumentList& instruments) {
  instruments.push_back(std::make_unique<Resolution>(rig));
}

}  // namespace cumulo
