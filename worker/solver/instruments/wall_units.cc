#include "worker/solver/instruments/wall_units.h"

#include <map>

#include "worker/grid/law_cells.h"
#include "worker/solver/instruments/averaging_window.h"
#include "worker/solver/instruments/running_means.h"

namespace cumulo {
namespace {

// So few that they cost a small grid nothing, and still some dozens in a window.
constexpr int64_t kSamplesApart = 4;

LawCells LawCellsOf(const Setup& setup, const WallCell& cell) {
  return FindLawCells(*setup.grid, cell.id, *cell.normal, cell.distance, setup.surfaces[cell.patch],
                      setup.conditions[cell.patch].law);
}

// Each wall cell, and then its outer cell, in whole tiles.
std::vector<CellId> ListWatchedCells(const Setup& setup) {
  std::vector<CellId> ids;
  for (const WallCell& cell : setup.gauges.wall_cells) {
    ids.insert(ids.end(), {cell.id, LawCellsOf(setup, cell).outer});
  }
  ids.resize((ids.size() / kListTile + 1) * kListTile);
  return ids;
}

class WallUnits : public Instrument {
 public:
  explicit WallUnits(const Rig& rig)
      : rig_(rig),
        conditions_(rig.setup.conditions),
        ids_(rig.device, ListWatchedCells(rig.setup)),
        means_(rig.device, ids_, kWords),
        window_(rig, kName, "", kSamplesApart * rig.schedule.sample_interval()) {}

  int64_t NextLaunch(int64_t step) const override { return window_.Next(step); }
  void Launch() override { AddTo(means_); }

  absl::Status WriteResults(Ending ending) override {
    // One sample from the window's start tells less than the last flow.
    if (ending != Ending::kSteady && ending != Ending::kDiverged && means_.samples() > 1) {
      Measure(means_);
    } else {
      RunningMeans last(rig_.device, ids_, kWords);
      AddTo(last);
      Measure(last);
    }
    return absl::OkStatus();
  }

  void Save(CheckpointWriter& writer) const override {
    if (means_.samples() == 0) return;
    window_.Save(writer);
    means_.Save(kName, writer);
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_ASSIGN_OR_RETURN(const bool goes_on, window_.Load(reader));
    return goes_on ? means_.Load(kName, reader) : absl::OkStatus();
  }

  void Summarize(Ending /*ending*/, v1::Summary& summary) const override {
    for (const auto& [patch, total] : totals_) {
      if (!std::isfinite(total.sum)) continue;
      const std::string& name = rig_.setup.surfaces[patch].name;
      v1::YPlus& y_plus = patch < kFaces ? *(*summary.mutable_boundaries())[name].mutable_y_plus()
                                         : *(*summary.mutable_bodies())[name].mutable_y_plus();
      y_plus.set_mean(total.sum / total.count);
      y_plus.set_max(total.largest);
    }
  }

 private:
  static constexpr char kName[] = "y+";
  static constexpr MeanWords kWords = {.products = true};

  struct Totals {
    double count = 0, sum = 0, largest = 0;

    void Add(double value, int weight) {
      *this = {count + weight, sum + weight * value, std::max(largest, value)};
    }
  };

  void AddTo(RunningMeans& means) const { means.Add(rig_.level.state(), rig_.level.force()); }

  void Measure(const RunningMeans& means) {
    totals_.clear();
    const HostArray<float> block = means.Download();
    int64_t index = 0;
    for (const WallCell& cell : rig_.setup.gauges.wall_cells) {
      const double speed = SpeedAlongWall(cell, means.Of(index++, block));
      const double y_plus = YPlusOf(cell, speed, SpeedAlongWall(cell, means.Of(index++, block)));
      const Surface& surface = rig_.setup.surfaces[cell.patch];
      totals_[cell.patch].Add(y_plus, cell.weight);
      if (surface.is_part()) totals_[kFaces + surface.body].Add(y_plus, cell.weight);
    }
  }

  // Its rms over time, so that a flow which swings to and fro has a y+ too.
  double SpeedAlongWall(const WallCell& cell, const RunningMeans::Means& means) {
    const Plan& plan = rig_.setup.plan;
    Condition& condition = conditions_[cell.patch];
    const Vec3 normal = *cell.normal;
    const Vec3 center = plan.lattice.Center(rig_.setup.grid->CellOf(cell.id));
    const Vec3 foot = center - cell.distance * plan.lattice.cell_size * normal;
    const Vec3 wall = frame_.CarriedTo(center, foot, condition.velocity(foot));
    const Vec3 velocity = Vec3{means[1], means[2], means[3]} - wall / plan.units.velocity();
    double square = std::pow(Norm(velocity - Dot(velocity, normal) * normal), 2);
    for (int i = 0; i < MeanWords::kProducts; ++i) {
      const int a = MeanWords::FirstFactor(i) - 1, b = MeanWords::SecondFactor(i) - 1;
      const double across = normal[a] * normal[b];
      square += means[MeanWords::kFlow + i] * (a == b ? 1 - across : -2 * across);
    }
    return std::sqrt(square < 0 ? 0 : square);
  }

  double YPlusOf(const WallCell& cell, double speed, double outer_speed) const {
    const Plan& plan = rig_.setup.plan;
    const Condition& condition = conditions_[cell.patch];
    const LawCells cells = LawCellsOf(rig_.setup, cell);
    const Friction<double> friction =
        FrictionOf<double>(condition.law, WallFlow<double>{speed, cells.distance},
                           {outer_speed, cells.outer_distance});
    const double viscous = plan.viscosity / std::max(cell.distance, 1e-3F);
    const double drag = std::lerp(viscous, friction.drag, friction.share);
    return cell.distance * std::sqrt(drag * speed) / plan.viscosity;
  }

  Rig rig_;
  Frame frame_ = Frame::Of(rig_.setup.resolved);
  // Evaluating a formula changes it.
  std::vector<Condition> conditions_;
  Buffer<CellId> ids_;
  RunningMeans means_;
  AveragingWindow window_;
  // By patch.
  std::map<int, Totals> totals_;
};

}  // namespace

void AddWallUnits(const Rig& rig, InstrumentList& instruments) {
  if (!rig.setup.gauges.wall_cells.empty()) instruments.push_back(std::make_unique<WallUnits>(rig));
}

}  // namespace cumulo
