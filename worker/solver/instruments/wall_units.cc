#include "worker/solver/instruments/wall_units.h"

#include <deque>
#include <map>

#include "worker/grid/law_cells.h"
#include "worker/solver/instruments/averaging_window.h"
#include "worker/solver/instruments/running_means.h"
#include "worker/solver/resume.h"

namespace cumulo {
namespace {

// So few that they cost a small grid nothing, and still some dozens in a window.
constexpr int64_t kSamplesApart = 4;

LawCells LawCellsOf(const Setup& setup, const LevelSetup& level, const WallCell& cell) {
  return FindLawCells(*level.grid, cell.id, *cell.normal, cell.distance, setup.surfaces[cell.patch],
                      level.conditions[cell.patch].law);
}

// Each wall cell, and then its outer cell, in whole tiles.
std::vector<CellId> ListWatchedCells(const Setup& setup, const LevelSetup& level) {
  std::vector<CellId> ids;
  for (const WallCell& cell : level.gauges.wall_cells) {
    ids.insert(ids.end(), {cell.id, LawCellsOf(setup, level, cell).outer});
  }
  ids.resize((ids.size() / kListTile + 1) * kListTile);
  return ids;
}

class WallUnits : public Instrument {
 public:
  explicit WallUnits(const Rig& rig)
      : rig_(rig),
        conditions_(rig.setup.levels[0].conditions),
        window_(rig, kName, "", kSamplesApart * rig.schedule.sample_interval()) {
    for (const Level& level : rig.nest.levels()) {
      if (!level.setup().gauges.wall_cells.empty()) parts_.emplace_back(rig, level);
    }
  }

  int64_t NextLaunch(int64_t step) const override { return window_.Next(step); }
  void Launch() override {
    for (Part& part : parts_) part.means.Add(part.level.state(), part.level.force());
  }

  absl::Status WriteResults(Ending ending) override {
    // One sample from the window's start tells less than the last flow.
    const bool averaged = ending != Ending::kSteady && ending != Ending::kDiverged && samples() > 1;
    totals_.clear();
    for (const Part& part : parts_) {
      if (averaged) {
        Measure(part.level.setup(), part.means);
      } else {
        RunningMeans last(rig_.device, part.ids, kWords);
        last.Add(part.level.state(), part.level.force());
        Measure(part.level.setup(), last);
      }
    }
    return absl::OkStatus();
  }

  void Save(CheckpointWriter& writer) const override {
    if (samples() == 0) return;
    window_.Save(writer);
    for (const Part& part : parts_) part.means.Save(SectionOf(part.level.number(), kName), writer);
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_ASSIGN_OR_RETURN(const bool goes_on, window_.Load(reader));
    if (!goes_on) return absl::OkStatus();
    for (Part& part : parts_) {
      CUMULO_RETURN_IF_ERROR(part.means.Load(SectionOf(part.level.number(), kName), reader));
    }
    return absl::OkStatus();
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

    void Add(double value, double weight) {
      *this = {count + weight, sum + weight * value, std::max(largest, value)};
    }
  };

  // A level that has walls.
  struct Part {
    Part(const Rig& rig, const Level& own)
        : level(own),
          ids(rig.device, ListWatchedCells(rig.setup, own.setup())),
          means(rig.device, ids, kWords) {}

    const Level& level;
    Buffer<CellId> ids;
    RunningMeans means;
  };

  int64_t samples() const { return parts_[0].means.samples(); }

  void Measure(const LevelSetup& level, const RunningMeans& means) {
    const HostArray<float> block = means.Download();
    int64_t index = 0;
    for (const WallCell& cell : level.gauges.wall_cells) {
      const double speed = SpeedAlongWall(level, cell, means.Of(index++, block));
      const double y_plus =
          YPlusOf(level, cell, speed, SpeedAlongWall(level, cell, means.Of(index++, block)));
      const double area = cell.weight * level.plan.lattice.area_share();
      const Surface& surface = rig_.setup.surfaces[cell.patch];
      totals_[cell.patch].Add(y_plus, area);
      if (surface.is_part()) totals_[kFaces + surface.body].Add(y_plus, area);
    }
  }

  // Its rms over time, so that a flow which swings to and fro has a y+ too.
  double SpeedAlongWall(const LevelSetup& level, const WallCell& cell,
                        const RunningMeans::Means& means) {
    const Plan& plan = level.plan;
    Condition& condition = conditions_[cell.patch];
    const Vec3 normal = *cell.normal;
    const Vec3 center = plan.lattice.Center(level.grid->CellOf(cell.id));
    const Vec3 foot = center - cell.distance * plan.lattice.cell_size * normal;
    const Vec3 wall = frame_.CarriedTo(center, foot, condition.velocity(foot));
    const Vec3 velocity = Vec3{means[1], means[2], means[3]} - wall / plan.units.velocity();
    double square = std::pow(Norm(velocity - Dot(velocity, normal) * normal), 2);
    for (int i = 0; i < MeanWords::kProducts; ++i) {
      const int a = MeanWords{}.FirstFactor(i) - 1, b = MeanWords{}.SecondFactor(i) - 1;
      const double across = normal[a] * normal[b];
      square += means[MeanWords::kFlow + i] * (a == b ? 1 - across : -2 * across);
    }
    return std::sqrt(square < 0 ? 0 : square);
  }

  double YPlusOf(const LevelSetup& level, const WallCell& cell, double speed,
                 double outer_speed) const {
    const Plan& plan = level.plan;
    const Condition& condition = level.conditions[cell.patch];
    const LawCells cells = LawCellsOf(rig_.setup, level, cell);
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
  std::deque<Part> parts_;
  AveragingWindow window_;
  // By patch.
  std::map<int, Totals> totals_;
};

}  // namespace

void AddWallUnits(const Rig& rig, InstrumentList& instruments) {
  const auto has_walls = [](const LevelSetup& level) { return !level.gauges.wall_cells.empty(); };
  if (std::ranges::any_of(rig.setup.levels, has_walls))
    instruments.push_back(std::make_unique<WallUnits>(rig));
}

}  // namespace cumulo
