#pragma once

#include <absl/strings/str_format.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "worker/solver/instruments/averaging_window.h"
#include "worker/solver/instruments/batch_means.h"

namespace cumulo {

// Sums over some instants. There are none, and `count` is 0, where a mean is undefined.
template <class Sum>
struct Summed {
  // NaN if there are no instants.
  double Mean(double sum) const { return count > 0 ? sum / static_cast<double>(count) : NAN; }

  std::vector<Sum> sums;
  int64_t count = 0;
  // What is added to the pressure of their mean density, in Pa.
  double pressure_level = 0;
  double level_uncertainty = 0;
  // Nothing if there are too few batches.
  std::optional<HalfWidth> half_width = {};
};

// An instrument that adds to an array on the device all through the averaging window. Each item has
// `kMeans` means with an uncertainty: a vector's three components, the excess density, and any
// more. The sums and the items are there again for each scalar, with its value for the density.
template <class Sum, int kMeans = 4>
class RunningSums : public Instrument {
 public:
  int64_t NextLaunch(int64_t step) const override { return window_.Next(step); }

  void Launch() override {
    if (window_.count() == 1) batch_samples_ = window_.BatchSamples();
    AddAll(sums_);
    if (window_.count() % batch_samples_ == 0) EndBatch();
  }

  absl::Status WriteResults(Ending ending) override {
    const Buffer<Sum> now(rig_.device, sums_.size());
    AddAll(now);
    const v1::Statistic level = window_.PressureLevel();
    const Summed<Sum> last = {Copy(now), 1, level.last()};
    if (ending == Ending::kSteady) return Write(last, last);
    Summed<Sum> window = {Copy(sums_), ending == Ending::kDiverged ? 0 : window_.count(),
                          level.mean(), level.uncertainty()};
    if (window.count / batch_samples_ >= BatchMeans::kFewest) {
      window.half_width.emplace(window.count, batch_samples_);
    }
    return Write(last, window);
  }

  void Summarize(Ending ending, v1::Summary& summary) const override {
    window_.Summarize(ending, summary);
    const int64_t batches = window_.count() / batch_samples_;
    if (ending != Ending::kEndTime || batches < BatchMeans::kFewest) return;
    DriftTest test(batches, watched_.floor);
    for (const auto& item : std::span(batches_).first(items_)) {
      for (int axis = 0; axis < 3; ++axis) test.Add(item[axis]);
    }
    test.Warn(watched_.name + " in " + name_, summary);
  }

  void Save(CheckpointWriter& writer) const override {
    window_.Save(writer);
    if (window_.count() == 0) return;
    writer.AddValues(name_, Copy(sums_));
    writer.AddValues(name_ + " batch size", std::vector{batch_samples_});
    writer.AddValues(name_ + " batches", batches_);
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_ASSIGN_OR_RETURN(const bool kept, window_.Load(reader));
    if (!kept) return absl::OkStatus();
    std::vector<Sum> sums(sums_.size());
    CUMULO_RETURN_IF_ERROR(reader.ReadValues(name_, sums));
    sums_.Upload(sums);
    std::vector<int64_t> size(1);
    CUMULO_RETURN_IF_ERROR(reader.ReadValues(name_ + " batch size", size));
    if (size[0] < 1) return CheckpointReader::BadCheckpoint("has no possible " + name_);
    batch_samples_ = size[0];
    return reader.ReadValues(name_ + " batches", batches_);
  }

 protected:
  static constexpr int kDensityMean = 3;
  using Means = std::array<double, kMeans>;

  // The vector whose drift is watched, and the floor for DriftTest.
  struct Watched {
    std::string name;
    double floor = 0;
  };
  static Watched Velocity(const Rig& rig) {
    return {"velocity", 0.01 * rig.setup.plan.timing.expected_speed};
  }

  // `name` and `settings` are as for AveragingWindow. The array has `size` sums.
  RunningSums(const Rig& rig, const std::string& name, const std::string& settings, size_t size,
              size_t items, Watched watched)
      : rig_(rig),
        name_(name),
        watched_(std::move(watched)),
        window_(rig, name, settings),
        items_(items),
        sums_(rig.device, size * (1 + scalars())),
        batches_(items * (1 + scalars())) {}

  const Rig& rig() const { return rig_; }
  // The name that it was given, which is that of its file.
  const std::string& name() const { return name_; }

  // Of one of an item's Means; NaN if it is not known.
  double Uncertainty(const Summed<Sum>& window, size_t item, int mean) const {
    return window.half_width ? window.half_width->Of(batches_[item][mean]) : NAN;
  }
  // In Pa. The density and the level may well err together, so their shares add up.
  double PressureUncertainty(const Summed<Sum>& window, size_t item) const {
    return rig_.setup.plan.units.PressureChange(Uncertainty(window, item, kDensityMean)) +
           window.level_uncertainty;
  }
  double Pressure(const Summed<Sum>& summed, size_t item) const {
    return rig_.setup.plan.units.Pressure(MeansOf(summed, item)[kDensityMean]) +
           summed.pressure_level;
  }
  // The lattice's unit of speed along an axis, in m/s. A 2D case has no z component but rounding.
  double Speed(int axis) const {
    const Plan& plan = rig_.setup.plan;
    return axis < plan.lattice.dimensions ? plan.units.velocity() : 0;
  }

  int scalars() const { return rig_.setup.resolved.scalars_size(); }
  // An item's copy for a scalar, and the scalar's mean in that.
  size_t ItemOf(int scalar, size_t item) const { return (1 + scalar) * items_ + item; }
  double ScalarAt(const Summed<Sum>& summed, int scalar, size_t item) const {
    return rig_.setup.plan.scalars[scalar].FromLattice(
        MeansOf(summed, ItemOf(scalar, item))[kDensityMean]);
  }
  double ScalarUncertainty(const Summed<Sum>& window, int scalar, size_t item,
                           int mean = kDensityMean) const {
    return rig_.setup.plan.scalars[scalar].scale * Uncertainty(window, ItemOf(scalar, item), mean);
  }

  // The columns of a table, each after a comma: velocity_x to pressure, with a prefix and a suffix.
  static std::string FlowColumns(const char* prefix, const char* suffix = "") {
    return absl::StrFormat(
        ",%1$svelocity_x%2$s,%1$svelocity_y%2$s,%1$svelocity_z%2$s,%1$spressure%2$s", prefix,
        suffix);
  }
  // Their values in SI units, if the vector is the velocity.
  std::array<double, 4> FlowAt(const Summed<Sum>& summed, size_t item) const {
    const Means means = MeansOf(summed, item);
    return {Speed(0) * means[0], Speed(1) * means[1], Speed(2) * means[2], Pressure(summed, item)};
  }
  std::array<double, 4> FlowUncertainty(const Summed<Sum>& window, size_t item) const {
    const auto of = [&](int axis) { return Speed(axis) * Uncertainty(window, item, axis); };
    return {of(0), of(1), of(2), PressureUncertainty(window, item)};
  }

 private:
  // Launches the kernel that adds a level's flow to `sums`, or a scalar unless that is -1.
  virtual void AddTo(const Level& level, int scalar, Sum* sums) const = 0;
  // In lattice units.
  virtual Means MeansOf(const Summed<Sum>& summed, size_t item) const = 0;
  virtual absl::Status Write(const Summed<Sum>& last, const Summed<Sum>& window) const = 0;

  static std::vector<Sum> Copy(const Buffer<Sum>& buffer) {
    std::vector<Sum> values(buffer.size());
    buffer.Download(values);
    return values;
  }

  void AddAll(const Buffer<Sum>& sums) const {
    for (int scalar = -1; scalar < scalars(); ++scalar) {
      Sum* own = sums.data() + (1 + scalar) * (sums.size() / (1 + scalars()));
      for (const Level& level : rig_.nest.levels()) AddTo(level, scalar, own);
    }
  }

  void EndBatch() {
    const Summed<Sum> so_far = {Copy(sums_), window_.count()};
    const int64_t batches = so_far.count / batch_samples_;
    for (size_t item = 0; item < batches_.size(); ++item) {
      const Means means = MeansOf(so_far, item);
      for (int i = 0; i < kMeans; ++i) {
        batches_[item][i].Add(batches - 1, static_cast<double>(batches) * means[i]);
      }
    }
  }

  Rig rig_;
  std::string name_;
  Watched watched_;
  AveragingWindow window_;
  size_t items_;
  Buffer<Sum> sums_;
  int64_t batch_samples_ = 1;
  std::vector<std::array<BatchMeans, kMeans>> batches_;
};

}  // namespace cumulo
