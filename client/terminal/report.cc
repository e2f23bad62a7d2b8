#include "client/terminal/report.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>

#include <map>
#include <ranges>

#include "client/terminal/table.h"
#include "client/terminal/text.h"
#include "common/case/faces.h"
#include "common/case/scalars.h"

namespace cumulo {
namespace {

// The most bodies, zones or probes that are shown.
constexpr int kMostShown = 10;

std::string Number(double value) { return absl::StrFormat("%#.5g", value + 0.0); }

std::string MeanOrLast(const v1::Statistic& statistic) {
  return Number(statistic.has_mean() ? statistic.mean() : statistic.last());
}

bool Is3d(const v1::Job& job) { return Dimensions(job.case_()) == 3; }

std::string StateOf(const v1::Job& job) {
  std::string state = v1::Summary::State_Name(job.summary().state());
  const v1::Progress& progress = job.progress();
  if (job.has_end_time() || progress.steps() == 0) return state;
  return absl::StrFormat("%s %d%%", state, 100 * progress.step() / progress.steps());
}

std::string LabelsOf(const v1::Summary& summary) {
  const std::map<std::string, std::string> sorted(summary.labels().begin(), summary.labels().end());
  return absl::StrJoin(sorted, ", ", absl::PairFormatter("="));
}

std::string Work(int64_t cells, int64_t steps, double time) {
  return absl::StrFormat("%s fluid cells, %s steps to t = %.5g s", FormatCount(cells),
                         FormatCount(steps), time);
}

std::string Overview(const v1::Job& job) {
  const v1::Summary& summary = job.summary();
  Table table;
  const auto add = [&](const std::string& heading, bool known, const std::string& text) {
    if (known) table.Add({heading, text});
  };
  table.Add({"Job", summary.id()});
  add("Name", !summary.name().empty(), summary.name());
  add("Labels", !summary.labels().empty(), LabelsOf(summary));
  table.Add({"State", StateOf(job)});
  add("Waiting", !job.wait_reason().empty(), job.wait_reason());
  add("Error", summary.has_error(), summary.error().message());
  add("Device", summary.has_device(), summary.device());
  add("Attempts", summary.attempts() > 1, FormatCount(summary.attempts()));
  add("Checkpoint", job.has_checkpoint(), "at step " + FormatCount(job.checkpoint().step()));
  // While a job runs, its progress is newer than its summary.
  const v1::Progress& progress = job.progress();
  if (summary.state() == v1::Summary::RUNNING) {
    add("So far", progress.step() > 0, Work(progress.cells(), progress.step(), progress.time()));
    add("Speed", progress.step() > 0,
        FormatMlups(progress.mlups()) + ", " + FormatDuration(progress.seconds_left()) + " left");
  } else if (summary.steps() > 0) {
    table.Add({"Size", Work(summary.cells(), summary.steps(), summary.time())});
    table.Add({"Speed", FormatMlups(summary.mlups()) + ", " +
                            FormatDuration(summary.wall_seconds()) + " in all"});
  }
  const v1::Reference& reference = summary.reference();
  add("Reference", reference.has_velocity() && !summary.bodies().empty(),
      DescribeReference(reference));
  return table.ToString();
}

void AddStatistic(const std::string& name, const v1::Statistic& statistic, Table& table) {
  if (!statistic.has_mean()) return table.Add({"  " + name, Number(statistic.last())});
  table.Add({"  " + name, Number(statistic.mean()),
             statistic.has_uncertainty() ? absl::StrFormat("%.2g", statistic.uncertainty()) : "",
             Number(statistic.min()), Number(statistic.max())});
}

std::vector<std::string> HeadingsOf(const std::string& name, const v1::Statistic& any) {
  if (!any.has_mean()) return {name, "last"};
  return {name, "mean", "+/- (95%)", "min", "max"};
}

// That on a body or a zone.
template <class Loaded>
void AddForce(const Loaded& loaded, bool is_3d, Table& table) {
  const std::string unit = is_3d ? " (N)" : " (N/m)";
  AddStatistic("force x" + unit, loaded.force_x(), table);
  AddStatistic("force y" + unit, loaded.force_y(), table);
  if (is_3d) AddStatistic("force z" + unit, loaded.force_z(), table);
}

void AddBody(const std::string& name, const v1::BodySummary& body, bool is_3d, Table& table) {
  table.Add(HeadingsOf(name, body.force_x()));
  if (body.has_drag_coefficient()) {
    AddStatistic("drag coefficient", body.drag_coefficient(), table);
    AddStatistic("lift coefficient", body.lift_coefficient(), table);
    if (is_3d) AddStatistic("side coefficient", body.side_coefficient(), table);
  }
  AddForce(body, is_3d, table);
  if (body.has_power()) {
    if (is_3d) AddStatistic("thrust (N)", body.thrust(), table);
    AddStatistic(is_3d ? "torque (N m)" : "torque (N m/m)", body.torque(), table);
    AddStatistic(is_3d ? "power (W)" : "power (W/m)", body.power(), table);
  }
  if (body.has_strouhal()) table.Add({"  Strouhal number", Number(body.strouhal())});
}

std::string Remainder(int count, const std::string& things) {
  if (count <= kMostShown) return "";
  return absl::StrFormat("... and %d more %s in summary.json\n", count - kMostShown, things);
}

std::string Bodies(const v1::Job& job) {
  const auto& given = job.case_().bodies();
  std::vector<std::string> names;
  for (int i = 0; i < given.size() && i < kMostShown; ++i) names.push_back(given[i].name());
  if (given.size() > 1) names.emplace_back("total");
  Table table(1);
  for (const std::string& name : names) {
    const auto body = job.summary().bodies().find(name);
    if (body == job.summary().bodies().end() || !body->second.has_force_x()) return "";
    table.Add({});
    AddBody(name, body->second, Is3d(job), table);
  }
  return table.ToString() + Remainder(given.size(), "bodies");
}

std::string Zones(const v1::Job& job) {
  const auto& given = job.case_().zones();
  Table table(1);
  for (int i = 0; i < given.size() && i < kMostShown; ++i) {
    if (given[i].kind_case() == v1::Zone::KIND_NOT_SET) continue;
    const auto found = job.summary().zones().find(given[i].name());
    if (found == job.summary().zones().end() || !found->second.has_power()) return "";
    const v1::ZoneSummary& zone = found->second;
    table.Add({});
    table.Add(HeadingsOf(given[i].name(), zone.power()));
    AddForce(zone, Is3d(job), table);
    AddStatistic(Is3d(job) ? "power (W)" : "power (W/m)", zone.power(), table);
    if (zone.has_flow_rate()) {
      AddStatistic(Is3d(job) ? "flow rate (m^3/s)" : "flow rate (m^2/s)", zone.flow_rate(), table);
    }
  }
  return table.ToString() + Remainder(given.size(), "zones");
}

std::string HeldFlow(const v1::Summary& summary) {
  if (!summary.has_flow_control()) return "";
  Table table(1);
  table.Add({});
  table.Add(HeadingsOf("flow control", summary.flow_control().acceleration()));
  AddStatistic("acceleration (m/s^2)", summary.flow_control().acceleration(), table);
  AddStatistic("bulk velocity (m/s)", summary.flow_control().bulk_velocity(), table);
  return table.ToString();
}

std::string Probes(const v1::Job& job) {
  const auto& given = job.case_().probes();
  Table table(1);
  const auto add = [&](std::vector<std::string> row) {
    if (!Is3d(job)) row.erase(row.begin() + 3);
    table.Add(std::move(row));
  };
  for (int i = 0; i < given.size() && i < kMostShown; ++i) {
    const auto found = job.summary().probes().find(given[i].name());
    if (found == job.summary().probes().end()) return "";
    const v1::ProbeSummary& probe = found->second;
    if (i == 0) {
      table.Add({});
      add({probe.pressure().has_mean() ? "probes, mean" : "probes, last", "u_x (m/s)", "u_y (m/s)",
           "u_z (m/s)", "pressure (Pa)"});
    }
    add({"  " + given[i].name(), MeanOrLast(probe.velocity_x()), MeanOrLast(probe.velocity_y()),
         MeanOrLast(probe.velocity_z()), MeanOrLast(probe.pressure())});
  }
  return table.ToString() + Remainder(given.size(), "probes");
}

// Of the bodies or the boundaries that the scalar crosses, in watts if it is the heat.
template <class Surface>
void AddFluxes(const google::protobuf::Map<std::string, Surface>& surfaces,
               const std::string& scalar, bool is_heat, bool is_3d, Table& table) {
  int shown = 0;
  for (const auto& [name, surface] : Sorted(surfaces)) {
    const auto flux = surface.scalar_flux().find(scalar);
    if (name == "total" || flux == surface.scalar_flux().end() || flux->second.last() == 0)
      continue;
    if (++shown > kMostShown) return;
    const bool watts = is_heat && surface.has_heat_flow();
    const char* unit = watts ? (is_3d ? "W" : "W/m") : (is_3d ? "x m^3/s" : "x m^2/s");
    AddStatistic(absl::StrFormat("out through %s (%s)", name, unit),
                 watts ? surface.heat_flow() : flux->second, table);
  }
}

void AddScalar(const v1::Job& job, int index, Table& table) {
  const v1::Case& spec = job.case_();
  const v1::Summary& summary = job.summary();
  const std::string& name = spec.scalars(index).name();
  const v1::ScalarSummary& scalar = summary.scalars().at(name);
  const bool is_heat = index == HeatScalar(spec);
  table.Add({});
  table.Add(HeadingsOf(name, scalar.average()));
  AddStatistic("average in the fluid", scalar.average(), table);
  AddStatistic("highest in the fluid", scalar.highest(), table);
  for (const v1::Body& body : std::views::take(spec.bodies(), kMostShown)) {
    const auto found = summary.bodies().find(body.name());
    if (!is_heat || found == summary.bodies().end() || !found->second.has_solid()) continue;
    AddStatistic("highest in " + body.name(), found->second.solid().highest(), table);
  }
  for (const v1::Probe& probe : std::views::take(spec.probes(), kMostShown)) {
    const auto found = summary.probes().find(probe.name());
    if (found == summary.probes().end() || !found->second.scalars().contains(name)) continue;
    AddStatistic("at " + probe.name(), found->second.scalars().at(name), table);
  }
  AddFluxes(summary.bodies(), name, is_heat, Is3d(job), table);
  AddFluxes(summary.boundaries(), name, is_heat, Is3d(job), table);
}

std::string Scalars(const v1::Job& job) {
  const auto& given = job.case_().scalars();
  Table table(1);
  for (int i = 0; i < given.size() && i < kMostShown; ++i) {
    if (!job.summary().scalars().contains(given[i].name())) return "";
    AddScalar(job, i, table);
  }
  return table.ToString() + Remainder(given.size(), "scalars");
}

void AddEnds(const std::string& fate,
             const google::protobuf::Map<std::string, v1::ParticleEnd>& ends, Table& table) {
  std::vector<std::pair<int64_t, std::string>> largest;
  for (const auto& [name, end] : ends) largest.emplace_back(-end.count(), name);
  std::ranges::sort(largest);
  largest.resize(std::min<size_t>(largest.size(), kMostShown));
  for (const auto& [rank, name] : largest) {
    const v1::ParticleEnd& end = ends.at(name);
    table.Add({absl::StrFormat("  %s %s", fate, name), FormatCount(end.count()),
               Number(end.residence_time().mean()), Number(end.residence_time().median())});
  }
}

std::string Particles(const v1::Job& job) {
  const auto& given = job.case_().particles();
  Table table(1);
  for (int i = 0; i < given.size() && i < kMostShown; ++i) {
    const auto found = job.summary().particles().find(given[i].name());
    if (found == job.summary().particles().end()) return "";
    const v1::ParticleSummary& group = found->second;
    table.Add({});
    table.Add({given[i].name(), "particles", "mean time (s)", "median (s)"});
    table.Add({"  released", FormatCount(group.released())});
    table.Add({"  inside", FormatCount(group.inside())});
    AddEnds("deposited on", group.deposited_on(), table);
    AddEnds("gone through", group.gone_through(), table);
  }
  return table.ToString() + Remainder(given.size(), "groups of particles");
}

}  // namespace

std::string DescribeJob(const v1::Job& job) {
  // The numbers of a failed job would pass for results.
  if (job.summary().state() == v1::Summary::FAILED) return Overview(job);
  return Overview(job) + Bodies(job) + Zones(job) + HeldFlow(job.summary()) + Probes(job) +
         Scalars(job) + Particles(job);
}

std::string DescribeState(const v1::Job& job) {
  const v1::Progress& progress = job.progress();
  std::string line = absl::StrFormat("Job %s is %s", job.summary().id(),
                                     v1::Summary::State_Name(job.summary().state()));
  if (progress.step() == progress.steps()) return line;
  return line + " at step " + FormatCount(progress.step()) + " of " + FormatCount(progress.steps());
}

std::string DescribeReference(const v1::Reference& reference) {
  return absl::StrFormat("velocity %.5g m/s, length %.5g m, area %.5g m^2", reference.velocity(),
                         reference.length(), reference.area());
}

std::string DescribeWorkers(const v1::ListWorkersResponse& listed) {
  Table table;
  table.Add({"ID", "DEVICE", "MEMORY", "VERSION", "JOB"});
  for (const v1::WorkerStatus& status : listed.workers()) {
    const v1::Worker& worker = status.worker();
    table.Add({worker.id(), worker.device(), FormatBytes(worker.memory_bytes()), worker.version(),
               status.job_id().empty() ? "idle" : status.job_id()});
  }
  return table.ToString();
}

std::string DescribeJobs(const std::vector<v1::Job>& jobs) {
  Table table;
  table.Add({"ID", "STATE", "SUBMITTED", "NAME", "LABELS"});
  for (const v1::Job& job : jobs) {
    const absl::Time submitted = absl::FromUnixSeconds(job.create_time().seconds());
    table.Add({job.summary().id(), StateOf(job),
               absl::FormatTime("%Y-%m-%d %H:%M", submitted, absl::LocalTimeZone()),
               job.summary().name(), LabelsOf(job.summary())});
  }
  return table.ToString();
}

}  // namespace cumulo
