#pragma once

#include <span>
#include <string>
#include <vector>

#include "worker/solver/instruments/averaging_window.h"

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
};

// An instrument that adds to an array on the device all through the averaging window.
template <class Sum>
class RunningSums : public Instrument {
 public:
  int64_t NextLaunch(int64_t step) const override { return window_.Next(step); }
  void Launch() override { AddTo(sums_.data()); }

  absl::Status WriteResults(Ending ending) override {
    const Buffer<Sum> now(rig_.device, sums_.size());
    AddTo(now.data());
    const v1::Statistic level = rig_.results.PressureLevel();
    const Summed<Sum> last = {Copy(now), 1, level.last()};
    if (ending == Ending::kSteady) return Write(last, last);
    return Write(last, {Copy(sums_), ending == Ending::kDiverged ? 0 : window_.count(),
                        level.has_mean() ? level.mean() : level.last()});
  }

  void Summarize(Ending ending, v1::Summary& summary) const override {
    window_.Summarize(ending, summary);
  }

  void Save(CheckpointWriter& writer) const override {
    window_.Save(writer);
    if (window_.count() > 0) writer.AddValues(name_, Copy(sums_));
  }

  absl::Status Load(const CheckpointReader& reader) override {
    CUMULO_ASSIGN_OR_RETURN(const bool kept, window_.Load(reader));
    if (!kept) return absl::OkStatus();
    std::vector<Sum> sums(sums_.size());
    CUMULO_RETURN_IF_ERROR(reader.ReadValues(name_, sums));
    sums_.Upload(sums);
    return absl::OkStatus();
  }

 protected:
  // `name` and `settings` are as for AveragingWindow.
  RunningSums(const Rig& rig, const std::string& name, const std::string& settings, size_t size)
      : rig_(rig), name_(name), window_(rig, name, settings), sums_(rig.device, size) {}

  const Rig& rig() const { return rig_; }
  // The name that it was given, which is that of its file.
  const std::string& name() const { return name_; }

 private:
  // Launches the kernel that adds the level's flow to `sums`.
  virtual void AddTo(Sum* sums) const = 0;
  virtual absl::Status Write(const Summed<Sum>& last, const Summed<Sum>& window) const = 0;

  static std::vector<Sum> Copy(const Buffer<Sum>& buffer) {
    std::vector<Sum> values(buffer.size());
    buffer.Download(values);
    return values;
  }

  Rig rig_;
  std::string name_;
  AveragingWindow window_;
  Buffer<Sum> sums_;
};

}  // namespace cumulo
