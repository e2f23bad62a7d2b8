#include "client/sweep/sweep_results.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <absl/strings/str_split.h>
#include <google/protobuf/reflection.h>
#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "client/terminal/table.h"
#include "client/terminal/text.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

using google::protobuf::Message;

// They have no uncertainty.
constexpr std::array kPlainNumbers = {"strouhal", "deposited", "gone"};

// Something that each job measures, such as `wing.drag_coefficient`.
struct Quantity {
  std::string owner, field;
  bool is_statistic = true;
  std::vector<std::optional<Estimate>> by_job;

  std::string heading() const { return owner + "." + field; }
};

// A path leads through messages, and may end in a map's key: `solid.highest`, `scalar_flux.smoke`.
std::optional<Estimate> Read(const Message& owner, const std::string& path) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(path, absl::MaxSplits('.', 1));
  const auto& [name, rest] = parts;
  const auto* field = owner.GetDescriptor()->FindFieldByName(name);
  const auto& reflection = *owner.GetReflection();
  if (field->is_map()) {
    for (const Message& entry : reflection.GetRepeatedFieldRef<Message>(owner, field)) {
      if (entry.GetReflection()->GetString(entry, field->message_type()->map_key()) == rest)
        return Read(entry, "value");
    }
    return std::nullopt;
  }
  if (field->type() == google::protobuf::FieldDescriptor::TYPE_INT64) {
    return Estimate{static_cast<double>(reflection.GetInt64(owner, field)), {}};
  }
  if (!reflection.HasField(owner, field)) return std::nullopt;
  if (!rest.empty()) return Read(reflection.GetMessage(owner, field), rest);
  if (field->message_type() == nullptr) return Estimate{reflection.GetDouble(owner, field), {}};
  const auto& statistic = dynamic_cast<const v1::Statistic&>(reflection.GetMessage(owner, field));
  Estimate estimate{statistic.has_mean() ? statistic.mean() : statistic.last(), {}};
  if (statistic.has_uncertainty()) estimate.uncertainty = statistic.uncertainty();
  return estimate;
}

// Adds the `fields` of each entry in one of the summaries' maps, if any job has them.
template <class MapOf>
void Collect(const std::vector<v1::Summary>& jobs, MapOf map_of,
             const std::vector<std::string>& fields, std::vector<Quantity>& quantities) {
  std::set<std::string> owners;
  for (const v1::Summary& job : jobs) {
    for (const auto& entry : std::invoke(map_of, job)) owners.insert(entry.first);
  }
  for (const std::string& owner : owners) {
    for (const std::string& field : fields) {
      Quantity quantity{owner, field, !std::ranges::contains(kPlainNumbers, field), {}};
      for (const v1::Summary& job : jobs) {
        const auto& map = std::invoke(map_of, job);
        const bool known = job.state() == v1::Summary::SUCCEEDED && map.contains(owner);
        quantity.by_job.push_back(known ? Read(map.at(owner), field) : std::nullopt);
      }
      const bool any = std::ranges::any_of(quantity.by_job, &std::optional<Estimate>::has_value);
      if (any) quantities.push_back(std::move(quantity));
    }
  }
}

void CollectScalars(const std::vector<v1::Summary>& jobs, std::vector<Quantity>& quantities) {
  std::set<std::string> names;
  for (const v1::Summary& job : jobs) {
    for (const auto& entry : job.scalars()) names.insert(entry.first);
  }
  Collect(jobs, &v1::Summary::scalars, {"average", "highest"}, quantities);
  Collect(jobs, &v1::Summary::bodies, {"heat_flow", "solid.average", "solid.highest"}, quantities);
  Collect(jobs, &v1::Summary::boundaries, {"heat_flow"}, quantities);
  for (const std::string& name : names) {
    const std::vector<std::string> at_surfaces = {"scalar_flux." + name, "surface_value." + name};
    Collect(jobs, &v1::Summary::bodies, at_surfaces, quantities);
    Collect(jobs, &v1::Summary::boundaries, at_surfaces, quantities);
    Collect(jobs, &v1::Summary::probes, {"scalars." + name}, quantities);
  }
}

std::vector<Quantity> QuantitiesOf(const SweepResults& sweep) {
  std::vector<Quantity> quantities;
  Collect(sweep.jobs, &v1::Summary::bodies,
          {"drag_coefficient", "lift_coefficient", "side_coefficient", "roll_coefficient",
           "pitch_coefficient", "yaw_coefficient", "strouhal", "force_x", "force_y", "force_z",
           "moment_x", "moment_y", "moment_z", "thrust", "torque", "power"},
          quantities);
  Collect(sweep.jobs, &v1::Summary::zones, {"power", "flow_rate", "force_x", "force_y", "force_z"},
          quantities);
  Collect(sweep.jobs, &v1::Summary::probes, {"pressure", "velocity_x", "velocity_y", "velocity_z"},
          quantities);
  Collect(sweep.jobs, &v1::Summary::boundaries, {"flow_rate", "pressure"}, quantities);
  CollectScalars(sweep.jobs, quantities);
  Collect(sweep.jobs, &v1::Summary::particles, {"deposited", "gone"}, quantities);
  return quantities;
}

struct Headline {
  std::string name;
  Quantity quantity;
};

// The coefficients of all bodies together, or else their forces, or else whatever was measured.
std::vector<Headline> HeadlinesOf(const SweepResults& sweep) {
  const std::vector<Quantity> quantities = QuantitiesOf(sweep);
  std::vector<Headline> headlines;
  const auto add = [&](const std::string& field, const std::string& name) {
    const auto found = std::ranges::find(quantities, "total." + field, &Quantity::heading);
    if (found != quantities.end()) headlines.push_back({name, *found});
  };
  add("drag_coefficient", "drag coefficient");
  add("lift_coefficient", "lift coefficient");
  if (sweep.dimensions == 3) add("side_coefficient", "side coefficient");
  if (!headlines.empty()) return headlines;
  for (const char axis : std::string("xyz", sweep.dimensions)) {
    add(absl::StrFormat("force_%c", axis),
        absl::StrFormat("force %c (%s)", axis, sweep.dimensions == 3 ? "N" : "N/m"));
  }
  if (!headlines.empty()) return headlines;
  for (size_t i = 0; i < quantities.size() && i < 2; ++i) {
    headlines.push_back({quantities[i].heading(), quantities[i]});
  }
  return headlines;
}

// The varied settings, and a row of their values for each job.
std::vector<std::vector<std::string>> StartRows(const std::vector<Variation>& variations) {
  std::vector<std::vector<std::string>> rows = Combine(variations);
  rows.emplace(rows.begin());
  for (const Variation& variation : variations) rows[0].push_back(variation.path);
  return rows;
}

}  // namespace

std::string SweepResults::FolderOf(size_t job) const {
  return absl::StrFormat("job-%0*d", std::to_string(jobs.size()).size(), job + 1);
}

int SweepResults::failures() const {
  return std::ssize(jobs) - std::ranges::count(jobs, v1::Summary::SUCCEEDED, &v1::Summary::state);
}

std::string SweepResults::ToCsv() const {
  std::vector<std::vector<std::string>> rows = StartRows(variations);
  rows[0].insert(rows[0].end(), {"folder", "id", "state"});
  for (size_t i = 0; i < jobs.size(); ++i) {
    rows[i + 1].insert(rows[i + 1].end(),
                       {FolderOf(i), jobs[i].id(), v1::Summary::State_Name(jobs[i].state())});
  }
  for (const Quantity& quantity : QuantitiesOf(*this)) {
    rows[0].push_back(quantity.heading());
    if (quantity.is_statistic) rows[0].push_back(quantity.heading() + ".uncertainty");
    for (size_t i = 0; i < jobs.size(); ++i) {
      const std::optional<Estimate>& estimate = quantity.by_job[i];
      rows[i + 1].push_back(estimate ? ShortestText(estimate->value) : "");
      if (!quantity.is_statistic) continue;
      rows[i + 1].push_back(estimate && estimate->uncertainty ? ShortestText(*estimate->uncertainty)
                                                              : "");
    }
  }
  rows[0].emplace_back("error");
  for (size_t i = 0; i < jobs.size(); ++i) rows[i + 1].push_back(jobs[i].error().message());
  std::string csv;
  for (std::vector<std::string>& row : rows) {
    for (std::string& cell : row) cell = AsNumber(cell) ? cell : CsvText(cell);
    csv += absl::StrJoin(row, ",") + "\n";
  }
  return csv;
}

Plot SweepResults::ToPlot() const {
  Plot plot;
  plot.title = jobs[0].name().empty() ? "Sweep" : jobs[0].name();
  plot.caption = "Means over time, with their 95% uncertainty";
  if (failures() > 0) {
    absl::StrAppendFormat(&plot.caption, ". No result for %d of %d jobs", failures(), jobs.size());
  }
  plot.axis = variations[0].path;
  plot.positions = variations[0].values;
  const std::vector<Variation> others(variations.begin() + 1, variations.end());
  const std::vector<Combination> lines = Combine(others);
  for (const Combination& values : lines) {
    if (!others.empty()) plot.legend.push_back(absl::StrJoin(Assignments(others, values), ", "));
  }
  for (const auto& [name, quantity] : HeadlinesOf(*this)) {
    Plot::Panel panel{name, std::vector<Plot::Line>(lines.size())};
    for (size_t i = 0; i < jobs.size(); ++i) {
      panel.lines[i % lines.size()].push_back(quantity.by_job[i]);
    }
    plot.panels.push_back(std::move(panel));
  }
  return plot;
}

std::string SweepResults::ToTable() const {
  std::vector<std::vector<std::string>> rows = StartRows(variations);
  rows[0].insert(rows[0].end(), {"folder", "state"});
  for (size_t i = 0; i < jobs.size(); ++i) {
    rows[i + 1].insert(rows[i + 1].end(), {FolderOf(i), v1::Summary::State_Name(jobs[i].state())});
  }
  Table table(rows[0].size());
  for (const auto& [name, quantity] : HeadlinesOf(*this)) {
    rows[0].insert(rows[0].end(), {name, "+/-"});
    for (size_t i = 0; i < jobs.size(); ++i) {
      const std::optional<Estimate>& estimate = quantity.by_job[i];
      if (!estimate) {
        rows[i + 1].resize(rows[0].size());
        continue;
      }
      rows[i + 1].push_back(absl::StrFormat("%#.5g", estimate->value));
      rows[i + 1].push_back(estimate->uncertainty ? absl::StrFormat("%.2g", *estimate->uncertainty)
                                                  : "");
    }
  }
  for (std::vector<std::string>& row : rows) table.Add(std::move(row));
  return table.ToString();
}

}  // namespace cumulo
