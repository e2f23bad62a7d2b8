#include "client/terminal/check_report.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <vector>

#include "client/terminal/report.h"
#include "client/terminal/table.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

std::string CheckOverview(const v1::Job& job) {
  const v1::Summary& summary = job.summary();
  Table table;
  if (!summary.name().empty()) table.Add({"Name", summary.name()});
  const auto& levels = summary.levels();
  std::string cells = FormatCount(summary.cells()) + " of fluid";
  if (levels.size() == 1) absl::StrAppendFormat(&cells, ", %.5g m wide", levels[0].cell_size());
  table.Add({"Cells", cells});
  for (int i = 0; levels.size() > 1 && i < levels.size(); ++i) {
    table.Add(
        {absl::StrCat("  level ", i),
         absl::StrFormat("%s, %.5g m wide: %.1f%% of the work", FormatCount(levels[i].cells()),
                         levels[i].cell_size(), 100 * levels[i].work_share())});
  }
  table.Add({"Memory", FormatBytes(summary.device_bytes())});
  table.Add({"Time step", absl::StrFormat("%.5g s", summary.time_step())});
  table.Add({"Steps", absl::StrFormat("%s to t = %.5g s", FormatCount(summary.steps()),
                                      static_cast<double>(summary.steps()) * summary.time_step())});
  if (summary.reference().has_velocity() && summary.reference().has_length()) {
    table.Add({"Reference", DescribeReference(summary.reference())});
  }
  if (summary.has_reynolds_number()) {
    table.Add({"Reynolds number", absl::StrFormat("%.4g", summary.reynolds_number())});
  }
  table.Add({"Output", FormatBytes(summary.output_bytes()) + " of fields"});
  return table.ToString();
}

template <class Numbers>
std::string Joined(const Numbers& numbers, const char* separator) {
  return absl::StrJoin(numbers, separator, [](std::string* text, double number) {
    absl::StrAppendFormat(text, "%.4g", number + 0.0);
  });
}

void AddCheckedBody(const v1::Body& given, const v1::BodySummary& body, Table& table) {
  table.Add({});
  table.Add({given.name(), given.mesh().file()});
  const auto &low = body.min(), &high = body.max();
  std::vector<double> size(std::min(low.size(), high.size()));
  for (int axis = 0; axis < std::ssize(size); ++axis) size[axis] = high[axis] - low[axis];
  table.Add({"  size", Joined(size, " x ") + " m, from (" + Joined(low, ", ") + ") to (" +
                           Joined(high, ", ") + ")"});
  table.Add({"  volume", absl::StrFormat("%.5g m^3", body.volume())});
  if (body.has_triangles()) table.Add({"  triangles", FormatCount(body.triangles())});
  for (const v1::OpenEnd& end : body.open_ends()) {
    table.Add({end.has_opening() ? "  opening " + end.opening() : "  closed hole",
               absl::StrFormat("%.4g m^2 at (%s), facing (%s)", end.area(),
                               Joined(end.center(), ", "), Joined(end.normal(), ", "))});
  }
}

std::string CheckedBodies(const v1::Job& job) {
  Table table;
  for (const v1::Body& given : job.case_().bodies()) {
    const auto body = job.summary().bodies().find(given.name());
    if (body != job.summary().bodies().end()) AddCheckedBody(given, body->second, table);
  }
  for (const v1::Zone& given : job.case_().zones()) {
    const auto zone = job.summary().zones().find(given.name());
    if (zone == job.summary().zones().end()) continue;
    table.Add({});
    table.Add({given.name(), absl::StrFormat("a zone of %.5g m^3", zone->second.volume())});
  }
  return table.ToString();
}

}  // namespace

std::string DescribeCheck(const v1::Job& job) { return CheckOverview(job) + CheckedBodies(job); }

}  // namespace cumulo
