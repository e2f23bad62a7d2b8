#include "worker/output/drift.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>

#include "common/case/scalars.h"
#include "common/vec3.h"
#include "cumulo/v1/sample.pb.h"
#include "worker/output/loads.h"

namespace cumulo {
namespace {

constexpr char kCode[] = "mean_drifts";
// The change between the halves of the window, as a share of the mean, that deserves a warning.
constexpr double kLeastDrift = 0.005;

double MeanSize(const Series& series, double zero = 0) {
  return series.size() == 0 ? 0 : std::abs(Mean(series) - zero);
}

// A mean that is next to nothing is judged by a floor instead: a share of its neighbours, or of
// what the flow's speed would lead one to expect.
class DriftSearch {
 public:
  DriftSearch(const Histories& histories, const v1::Case& resolved)
      : histories_(histories), resolved_(resolved) {
    const v1::Reference& reference = resolved.reference();
    const Vec3 box = Vec3::From(resolved.domain().max()) - Vec3::From(resolved.domain().min());
    const bool flat = box.z == 0;
    const double longest = std::max({box.x, box.y, box.z, 1e-300});
    cross_section_ = box.x * box.y * (flat ? 1 : box.z) / longest;
    length_ = reference.has_length() ? reference.length() : longest;
    speed_ = reference.has_velocity()
                 ? reference.velocity()
                 : MeanSize(Window(histories.monitors, "", v1::Monitors::kMaxSpeedFieldNumber));
    const v1::Fluid& fluid = resolved.fluid();
    const double viscosity =
        fluid.dynamic_viscosity() + fluid.density() * fluid.kinematic_viscosity();
    stress_ = speed_ * (fluid.density() * speed_ / 2 + viscosity / length_);
  }

  void Warn(v1::Summary& summary) {
    for (const std::string& body : histories_.loads.Names()) {
      if (body != kTotalName) AddLoads(body);
    }
    AddFlowRates();
    AddPressures();
    AddVelocities();
    AddForcing();
    for (const v1::Scalar& scalar : resolved_.scalars()) AddScalar(scalar.name());

    const Candidate* worst = nullptr;
    int count = 0;
    for (Candidate& candidate : candidates_) {
      candidate.change = Drift(candidate.series, candidates_.size());
      if (!(candidate.share() > kLeastDrift)) continue;
      ++count;
      if (worst == nullptr || candidate.share() > worst->share()) worst = &candidate;
    }
    if (worst == nullptr) return;
    v1::Warning& warning = *summary.add_warnings();
    warning.set_code(kCode);
    warning.set_message(absl::StrFormat(
        "the mean %s, %.4g %s, still drifts: it changes by %+.2g between the halves of the "
        "averaging window%s; raise time.end and time.average_from",
        worst->label, Mean(worst->series), worst->unit, worst->change,
        count > 1 ? absl::StrFormat(" (%d means drift in all)", count) : ""));
  }

 private:
  struct Candidate {
    double share() const { return std::abs(change) / scale; }

    std::string label;
    const char* unit;
    Series series;
    double scale;
    double change = 0;
  };

  Series Window(const History& history, const std::string& name, int column,
                const std::string& scalar = "") const {
    return history.Column(name, column, scalar).From(resolved_.time().average_from());
  }

  void Add(const std::string& quantity, const std::string& owner, const char* unit, Series series,
           double floor, double zero = 0) {
    const double scale = std::max(MeanSize(series, zero), floor);
    if (series.size() == 0 || scale == 0) return;
    candidates_.push_back({quantity + " " + owner, unit, std::move(series), scale});
  }

  void AddLoads(const std::string& body) {
    const double start = resolved_.time().average_from();
    const VectorSeries force(histories_.loads, body, v1::BodySample::kForceXFieldNumber, start);
    const VectorSeries moment(histories_.loads, body, v1::BodySample::kMomentXFieldNumber, start);
    if (!force.complete() || !moment.complete()) return;
    const LoadAxes axes(resolved_.reference());
    const double least = 0.01 * stress_ * resolved_.reference().area();
    const double whole = force.MeanSize();
    Add("drag on", body, "N", force.Along(axes.drag), std::max(0.01 * whole, least));
    Add("lift on", body, "N", force.Along(axes.lift), std::max(0.2 * whole, least));
    Add("side force on", body, "N", force.Along(axes.side), std::max(0.2 * whole, least));
    const double turning = std::max(moment.MeanSize(), length_ * std::max(0.2 * whole, least));
    for (int axis = 0; axis < 3; ++axis) {
      Add(absl::StrFormat("moment_%c on", "xyz"[axis]), body, "N m", moment.Along(Vec3::Unit(axis)),
          turning);
    }
  }

  double Largest(const History& history, int column, double zero = 0) const {
    double largest = 0;
    for (const std::string& name : history.Names()) {
      largest = std::max(largest, MeanSize(Window(history, name, column), zero));
    }
    return largest;
  }

  void AddFlowRates() {
    constexpr int kColumn = v1::BoundarySample::kFlowRateFieldNumber;
    const History& history = histories_.boundaries;
    const double floor = std::max(0.1 * Largest(history, kColumn), 0.01 * speed_ * cross_section_);
    for (const std::string& name : history.Names()) {
      Add("flow rate through", name, "m^3/s", Window(history, name, kColumn), floor);
    }
  }

  void AddPressures() {
    const double zero = resolved_.reference().pressure();
    const std::array sources = {
        std::pair<const History*, int>(&histories_.boundaries,
                                       v1::BoundarySample::kPressureFieldNumber),
        std::pair<const History*, int>(&histories_.probes, v1::ProbeSample::kPressureFieldNumber)};
    double floor = stress_;
    for (const auto& [history, column] : sources) {
      floor = std::max(floor, Largest(*history, column, zero));
    }
    for (const auto& [history, column] : sources) {
      for (const std::string& name : history->Names()) {
        Add("pressure at", name, "Pa", Window(*history, name, column), floor, zero);
      }
    }
  }

  void AddVelocities() {
    for (const std::string& name : histories_.probes.Names()) {
      for (int axis = 0; axis < 3; ++axis) {
        Add(absl::StrFormat("velocity_%c at", "xyz"[axis]), name, "m/s",
            Window(histories_.probes, name, v1::ProbeSample::kVelocityXFieldNumber + axis),
            speed_ / 2);
      }
    }
  }

  void AddForcing() {
    for (const std::string& name : histories_.zones.Names()) {
      Add("power of", name, "W", Window(histories_.zones, name, v1::ZoneSample::kPowerFieldNumber),
          0.01 * stress_ * speed_ * cross_section_);
    }
    Add("acceleration of", "the flow control", "m/s^2",
        Window(histories_.flow_control, "", v1::FlowControlSample::kAccelerationFieldNumber),
        1e-3 * stress_ / (resolved_.fluid().density() * length_));
  }

  // A value is judged by the scalar's spread in the fluid, since its zero is the user's choice.
  void AddScalar(const std::string& scalar) {
    const Series highest =
        Window(histories_.scalars, scalar, v1::ScalarSample::kHighestFieldNumber);
    const Series lowest = Window(histories_.scalars, scalar, v1::ScalarSample::kLowestFieldNumber);
    if (highest.size() == 0 || lowest.size() == 0) return;
    const double spread = Mean(highest) - Mean(lowest), middle = Mean(lowest) + spread / 2;
    const auto add_values = [&](const char* where, const History& history, int column,
                                const std::string& key) {
      for (const std::string& name : history.Names()) {
        Add(scalar + where, name, "units", Window(history, name, column, key), spread, middle);
      }
    };
    add_values(" at", histories_.probes, v1::ProbeSample::kScalarsFieldNumber, scalar);
    add_values(" on", histories_.loads, v1::BodySample::kSurfaceValueFieldNumber, scalar);
    if (const int heat = HeatScalar(resolved_);
        heat >= 0 && resolved_.scalars(heat).name() == scalar) {
      add_values(" in", histories_.solids, v1::SolidSample::kAverageFieldNumber, "");
    }
    constexpr int kFlux = v1::BodySample::kScalarFluxFieldNumber;
    static_assert(kFlux == int{v1::BoundarySample::kScalarFluxFieldNumber});
    for (const History* history : {&histories_.loads, &histories_.boundaries}) {
      for (const std::string& name : history->Names()) {
        Add("flux of " + scalar + " through", name, "units m^3/s",
            Window(*history, name, kFlux, scalar), 1e-4 * spread * speed_ * cross_section_);
      }
    }
  }

  const Histories& histories_;
  const v1::Case& resolved_;
  // Typical of the flow, in SI units.
  double speed_, length_, stress_, cross_section_;
  std::vector<Candidate> candidates_;
};

}  // namespace

void WarnOfDrift(const Histories& histories, const v1::Case& resolved, v1::Summary& summary) {
  auto& warnings = *summary.mutable_warnings();
  const auto stale = std::ranges::find(warnings, kCode, &v1::Warning::code);
  if (stale != warnings.end()) warnings.erase(stale);
  DriftSearch(histories, resolved).Warn(summary);
}

}  // namespace cumulo
