#include "worker/output/loads.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>

#include "worker/output/csv.h"
#include "worker/output/shedding.h"

namespace cumulo {
namespace {

using Load = v1::BodySample;

// Shedding swings a force by more than this share of its size; rounding noise by far less.
constexpr double kLeastSwing = 1e-3;

Vec3 ForceOf(const Load& load) { return {load.force_x(), load.force_y(), load.force_z()}; }
Vec3 MomentOf(const Load& load) { return {load.moment_x(), load.moment_y(), load.moment_z()}; }

// The force whose coefficient is one; zero if the reference does not tell.
double UnitForce(const v1::Case& resolved) {
  const v1::Reference& reference = resolved.reference();
  return 0.5 * resolved.fluid().density() * std::pow(reference.velocity(), 2) * reference.area();
}

Load Total(const v1::Sample& sample) {
  Load total;
  Vec3 force, moment;
  for (const Load& load : sample.bodies()) {
    if (load.is_part()) continue;
    force += ForceOf(load);
    moment += MomentOf(load);
    for (const auto& [name, flux] : load.scalar_flux())
      (*total.mutable_scalar_flux())[name] += flux;
    if (load.has_heat_flow()) total.set_heat_flow(total.heat_flow() + load.heat_flow());
    if (!load.has_power()) continue;
    total.set_thrust(total.thrust() + load.thrust());
    total.set_torque(total.torque() + load.torque());
    total.set_power(total.power() + load.power());
  }
  total.set_name(kTotalName);
  total.set_force_x(force.x);
  total.set_force_y(force.y);
  total.set_force_z(force.z);
  total.set_moment_x(moment.x);
  total.set_moment_y(moment.y);
  total.set_moment_z(moment.z);
  return total;
}

void SetCoefficients(const v1::Case& resolved, Load& load) {
  const LoadAxes axes(resolved.reference());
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

std::optional<double> Strouhal(const VectorSeries& force, const v1::Case& resolved) {
  const v1::Reference& reference = resolved.reference();
  if (!reference.has_velocity() || !reference.has_length()) return std::nullopt;
  const LoadAxes axes(reference);
  const Series lift = force.Along(axes.lift);
  const Series side = force.Along(axes.side);
  // The force's mean size, or that of a small coefficient if there is hardly any force.
  const double scale = std::max(force.MeanSize(), 1e-3 * UnitForce(resolved));
  const std::optional<double> frequency = SheddingFrequency(
      RmsAboutMean(lift) >= RmsAboutMean(side) ? lift : side, kLeastSwing * scale);
  if (!frequency) return std::nullopt;
  return *frequency * reference.length() / reference.velocity();
}

void AddSpectra(const std::string& body, const VectorSeries& force, const v1::Case& resolved,
                std::string& csv) {
  const v1::Reference& reference = resolved.reference();
  const LoadAxes axes(reference);
  // Dividing by a reference value that is missing leaves a column empty.
  const double unit = UnitForce(resolved);
  const double passage = reference.has_length() ? reference.length() / reference.velocity() : NAN;
  std::vector<Spectrum> spectra;
  for (const Vec3& way : {Vec3::Unit(0), Vec3::Unit(1), Vec3::Unit(2), axes.drag / unit,
                          axes.lift / unit, axes.side / unit}) {
    spectra.push_back(SpectrumOf(force.Along(way)));
  }
  for (size_t k = 1; k < spectra[0].density.size(); ++k) {
    const double frequency = k * spectra[0].spacing;
    absl::StrAppend(&csv, CsvNumber(frequency), ",", CsvText(body), ",",
                    CsvNumber(frequency * passage));
    for (const Spectrum& spectrum : spectra) {
      absl::StrAppend(&csv, ",", CsvNumber(spectrum.density[k]));
    }
    csv += '\n';
  }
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
  // `source` differs from `name` for the total of a single body, which has no rows of its own.
  const auto summarize = [&](const std::string& name, const std::string& source) {
    v1::BodySummary& body = (*summary.mutable_bodies())[name];
    loads.Summarize(source, resolved.time().average_from(), body);
    body.clear_strouhal();
    const VectorSeries force(loads, source, Load::kForceXFieldNumber,
                             resolved.time().average_from());
    if (!force.complete()) return;
    if (const auto strouhal = Strouhal(force, resolved)) body.set_strouhal(*strouhal);
  };
  for (const std::string& name : names) summarize(name, name);
  // A body sorts before its parts.
  if (!names.empty() && !std::ranges::contains(names, kTotalName)) summarize(kTotalName, names[0]);
}

std::string SpectraCsv(const History& loads, const v1::Case& resolved) {
  std::string csv =
      "frequency,body,strouhal,force_x,force_y,force_z,drag_coefficient,lift_coefficient,"
      "side_coefficient\n";
  for (const std::string& body : loads.Names()) {
    const VectorSeries force(loads, body, Load::kForceXFieldNumber, resolved.time().average_from());
    if (force.complete()) AddSpectra(body, force, resolved, csv);
  }
  return csv;
}

}  // namespace cumulo
