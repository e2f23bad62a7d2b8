#include "common/case/modulation.h"

#include <algorithm>
#include <cmath>
#include <regex>

#include "common/case/wording.h"

namespace cumulo {

Curve::Curve(const v1::Column& places, const v1::Column& values) {
  for (int i = 0; i < places.values_size(); ++i)
    rows_.emplace_back(places.values(i), values.values(i));
  std::ranges::stable_sort(rows_, {}, &std::pair<double, double>::first);
}

double Curve::operator()(double place) const {
  const auto above = std::ranges::upper_bound(rows_, place, {}, &std::pair<double, double>::first);
  if (above == rows_.begin()) return rows_.front().second;
  if (above == rows_.end()) return rows_.back().second;
  const auto& [start, value] = above[-1];
  return std::lerp(value, above->second, (place - start) / (above->first - start));
}

void Curve::Close(double period) {
  const auto [first, last] = std::pair(rows_.front(), rows_.back());
  if (last.first >= first.first + period) return;
  rows_.emplace_back(first.first + period, first.second);
  rows_.emplace(rows_.begin(), last.first - period, last.second);
}

absl::StatusOr<Modulation> Modulation::Of(const v1::Boundary& boundary,
                                          const Parameters& parameters, const std::string& field) {
  Modulation modulation;
  const v1::Modulation* given = ModulationOf(boundary);
  if (given == nullptr) return modulation;
  modulation.field_ = KeyPath(KindPath(boundary, field), "modulation");
  modulation.period_ = given->period();
  if (given->has_table()) {
    const int times = TimeColumnOf(given->table());
    modulation.curve_ = Curve(given->table().columns(times), given->table().columns(1 - times));
    if (given->has_period()) modulation.curve_.Close(given->period());
    return modulation;
  }
  CUMULO_ASSIGN_OR_RETURN(modulation.formula_,
                          Formula::ParseInTime(given->formula(), parameters, modulation.field_));
  return modulation;
}

double Modulation::operator()(double seconds) {
  if (period_ > 0) seconds = std::fmod(seconds, period_);
  return curve_.empty() ? formula_({seconds}) : curve_(seconds);
}

int TimeColumnOf(const v1::Table& table) {
  const auto is_time = [&](int column) {
    static const std::regex time(R"((t|time) ?([\[(]s[\])])?)", std::regex::icase);
    return std::regex_match(table.columns(column).name(), time);
  };
  return is_time(1) && !is_time(0) ? 1 : 0;
}

std::string KindPath(const v1::Boundary& boundary, const std::string& field) {
  const auto* kind = v1::Boundary::descriptor()->FindFieldByNumber(boundary.kind_case());
  return KeyPath(field, kind == nullptr ? "wall" : kind->name());
}

const v1::Modulation* ModulationOf(const v1::Boundary& boundary) {
  if (boundary.wall().has_modulation()) return &boundary.wall().modulation();
  if (boundary.inlet().has_modulation()) return &boundary.inlet().modulation();
  return boundary.outlet().has_modulation() ? &boundary.outlet().modulation() : nullptr;
}

}  // namespace cumulo
