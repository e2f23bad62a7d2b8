#include "worker/solver/instruments/wall_units.h"

#include <map>

#include "worker/grid/patch_data.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

class WallUnits : public Instrument {
 public:
  explicit WallUnits(const Rig& rig) : rig_(rig), conditions_(rig.setup.conditions) {}

  absl::Status WriteResults(Ending /*ending*/) override {
    totals_.clear();
    const std::span<const WallCell> all = rig_.setup.gauges.wall_cells;
    // A small grid must not gain much memory.
    const size_t most = std::max<size_t>(1 << 12, all.size() / 16);
    for (size_t first = 0; first < all.size(); first += most) {
      Measure(all.subspan(first, std::min(most, all.size() - first)));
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
  struct Totals {
    double count = 0, sum = 0, largest = 0;

    void Add(double value) { *this = {count + 1, sum + value, std::max(largest, value)}; }
  };

  void Measure(std::span<const WallCell> cells) {
    std::vector<CellId> ids(cells.size());
    std::ranges::transform(cells, ids.begin(), &WallCell::id);
    const Buffer<CellId> device_ids(rig_.device, ids);
    Buffer<Flow<float>> device_flows(rig_.device, ids.size());
    rig_.device.Launch(rig_.level.Read(device_ids, std::ssize(ids), device_flows));
    std::vector<Flow<float>> flows(ids.size());
    device_flows.Download(flows);
    for (size_t i = 0; i < cells.size(); ++i) {
      const double y_plus = YPlusOf(cells[i], Vec3::From(std::span(flows[i].velocity.at)));
      const Surface& surface = rig_.setup.surfaces[cells[i].patch];
      totals_[cells[i].patch].Add(y_plus);
      if (surface.is_part()) totals_[kFaces + surface.body].Add(y_plus);
    }
  }

  double YPlusOf(const WallCell& cell, Vec3 velocity) {
    const Plan& plan = rig_.setup.plan;
    Condition& condition = conditions_[cell.patch];
    const Vec3 normal = *cell.normal;
    if (condition.moving) {
      const Vec3 foot = plan.lattice.Center(rig_.setup.grid->CellOf(cell.id)) -
                        cell.distance * plan.lattice.cell_size * normal;
      velocity = velocity - condition.velocity(foot) / plan.units.velocity();
    }
    const double speed = Norm(velocity - Dot(velocity, normal) * normal);
    const double distance =
        LawDistance(cell.distance, rig_.setup.surfaces[cell.patch], condition.law);
    const Friction<float> friction = FrictionOf<float>(condition.law, speed, distance);
    const double viscous = plan.viscosity / std::max(cell.distance, 1e-3F);
    const double drag = std::lerp(viscous, friction.drag, friction.share);
    return cell.distance * std::sqrt(drag * speed) / plan.viscosity;
  }

  Rig rig_;
  // Evaluating a formula changes it.
  std::vector<Condition> conditions_;
  // By patch.
  std::map<int, Totals> totals_;
};

}  // namespace

void AddWallUnits(const Rig& rig, InstrumentList& instruments) {
  instruments.push_back(std::make_unique<WallUnits>(rig));
}

}  // namespace cumulo
