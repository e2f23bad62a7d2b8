#include "worker/output/loads.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>

#include "common/vec3.h"
#include "worker/output/shedding.h"

namespace cumulo {
namespace {

using Load = v1::BodySample;

constexpr char kTotal[] = "total";
constexpr char kDriftCode[] = "drag_drifts";
// Shedding swings a force by more than this share of its size; rounding noise by far less.
constexpr double kLeastSwing = 1e-3;
// The change of mean drag, between the halves of the window, that deserves a warning.
constexpr double kLeastDrift = 0.005;

Vec3 ForceOf(const Load& load) { return {load.force_x(), load.force_y(), load.force_z()}; }
Vec3 MomentOf(const Load& load) { return {load.moment_x(), load.moment_y(), load.moment_z()}; }

struct ForceAxes {
  explicit ForceAxes(const v1::Reference& reference)
      : drag(Vec3::From(reference.drag_direction())),
        lift(Vec3::From(reference.lift_direction())),
        side(Cross(lift, drag)) {}

  Vec3 drag, lift, side;
};

// The force whose coefficient is one; zero if the reference does not tell.
double UnitForce(const v1::Case& resolved) {
  const v1::Reference& reference = resolved.reference();
  return 0.5 * resolved.fluid().density() * std::pow(reference.velocity(), 2) * reference.area();
}

Load Total(const v1::Sample& sample) {
  Vec3 force, moment;
  for (const Load& load : sample.bodies()) {
    if (load.is_part()) continue;
    force += ForceOf(load);
    moment += MomentOf(load);
  }
  Load total;
  total.set_name(kTotal);
  total.set_force_x(force.x);
  total.set_force_y(force.y);
  total.set_force_z(force.z);
  total.set_moment_x(moment.x);
  total.set_moment_y(moment.y);
  total.set_moment_z(moment.z);
  return total;
}

void SetCoefficients(const v1::Case& resolved, Load& load) {
  const ForceAxes axes(resolved.reference());
  const double unit_force = UnitForce(resolved);
  if (unit_force == 0) return;
  load.set_drag_coefficient(Dot(ForceOf(load), axes.drag) / unit_force);
  load.set_lift_coefficient(Dot(ForceOf(load), axes.lift) / unit_force);
  load.set_side_coefficient(Dot(ForceOf(load), axes.side) / unit_force);
  const double unit_moment = unit_force * resolved.reference().length();
  if (unit_moment == 0) return;
  load.set_roll_coefficient(Dot(MomentOf(load), axes.drag) / unit_moment);
  load.set_pitch_coefficient(Dot(MomentOf(load), axes.side) / unit_moment);
  load.set_yaw_coefficient(Dot(MomentOf(load), axes.lift) / unit_moment);
}

// A body's force over the averaging window.
class ForceWindow {
 public:
  ForceWindow(const History& loads, const std::string& body, const v1::Case& resolved)
      : resolved_(resolved), axes_(resolved.reference()) {
    const double start = resolved.time().average_from();
    x_ = loads.Column(body, Load::kForceXFieldNumber).From(start);
    y_ = loads.Column(body, Load::kForceYFieldNumber).From(start);
    z_ = loads.Column(body, Load::kForceZFieldNumber).From(start);
  }

  // False before the window, and when a component was not finite in it.
  bool complete() const { return x_.size() > 0 && x_.time == y_.time && x_.time == z_.time; }

  std::optional<double> Strouhal() const {
    const v1::Reference& reference = resolved_.reference();
    if (!reference.has_velocity() || !reference.has_length()) return std::nullopt;
    const Series lift = Along(axes_.lift);
    const Series side = Along(axes_.side);
    const std::optional<double> frequency = SheddingFrequency(
        RmsAboutMean(lift) >= RmsAboutMean(side) ? lift : side, kLeastSwing * Scale());
    if (!frequency) return std::nullopt;
    return *frequency * reference.length() / reference.velocity();
  }

  // As a share of the mean drag. A drag of next to nothing is judged by the whole force.
  double DragDrift() const {
    const Series drag = Along(axes_.drag);
    const double drift = Drift(drag);
    return drift == 0 ? 0 : drift / std::max(std::abs(Mean(drag)), 0.01 * Scale());
  }

 private:
  template <class Function>
  Series Map(Function function) const {
    Series series = x_;
    for (size_t i = 0; i < series.size(); ++i) {
      series.value[i] = function(Vec3{x_.value[i], y_.value[i], z_.value[i]});
    }
    return series;
  }

  Series Along(const Vec3& direction) const {
    return Map([&](const Vec3& force) { return Dot(force, direction); });
  }

  // The force's mean size, or that of a small coefficient if there is hardly any force.
  double Scale() const { return std::max(Mean(Map(Norm)), 1e-3 * UnitForce(resolved_)); }

  const v1::Case& resolved_;
  ForceAxes axes_;
  Series x_, y_, z_;
};

// One warning for all bodies, since a bed of spheres has hundreds. `drifts` is by body.
void WarnOfDrift(const std::map<std::string, double>& drifts, v1::Summary& summary) {
  auto& warnings = *summary.mutable_warnings();
  const auto stale = std::ranges::find(warnings, kDriftCode, &v1::Warning::code);
  if (stale != warnings.end()) warnings.erase(stale);
  if (drifts.empty()) return;
  const auto& [body, drift] = *std::ranges::max_element(
      drifts, {}, [](const auto& entry) { return std::abs(entry.second); });
  v1::Warning& warning = *warnings.Add();
  warning.set_code(kDriftCode);
  warning.set_message(absl::StrFormat(
      "the mean drag of %s still drifts: it changes by %+.1f%% from the first half of the "
      "averaging window to the second%s; raise time.end and time.average_from",
      body, 100 * drift,
      drifts.size() > 1 ? absl::StrFormat(" (%d bodies drift in all)", drifts.size()) : ""));
}

}  // namespace

void CompleteLoads(const v1::Case& resolved, v1::Sample& sample) {
  if (std::ranges::count(sample.bodies(), false, &Load::is_part) > 1) {
    sample.mutable_bodies()->Add(Total(sample));
  }
  for (Load& load : *sample.mutable_bodies()) SetCoefficients(resolved, load);
}

void SummarizeLoads(const History& loads, const v1::Case& resolved, v1::Summary& summary) {
  const std::vector<std::string> names = loads.Names();
  std::map<std::string, double> drifts;
  // `source` differs from `name` for the total of a single body, which has no rows of its own.
  const auto summarize = [&](const std::string& name, const std::string& source) {
    v1::BodySummary& body = (*summary.mutable_bodies())[name];
    loads.Summarize(source, resolved.time().average_from(), body);
    body.clear_strouhal();
    const ForceWindow window(loads, source, resolved);
    if (!window.complete()) return;
    if (const std::optional<double> strouhal = window.Strouhal()) body.set_strouhal(*strouhal);
    const double drift = window.DragDrift();
    if (name != kTotal && std::abs(drift) > kLeastDrift) drifts[name] = drift;
  };
  for (const std::string& name : names) summarize(name, name);
  // A body sorts before its parts.
  if (!names.empty() && std::ranges::count(names, kTotal) == 0) summarize(kTotal, names[0]);
  WarnOfDrift(drifts, summary);
}

}  // namespace cumulo
