#include "worker/output/history.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <cmath>

#include "worker/output/csv.h"

namespace cumulo {
namespace {

using google::protobuf::FieldDescriptor;

}  // namespace

History::History(const google::protobuf::Descriptor& type, const std::string& name_heading,
                 int last_field)
    : name_field_(type.FindFieldByName("name")),
      csv_(name_field_ ? "time," + name_heading : "time") {
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->cpp_type() != FieldDescriptor::CPPTYPE_DOUBLE) continue;
    if (type.field(i)->number() > last_field) continue;
    columns_.push_back(type.field(i));
    absl::StrAppend(&csv_, ",", type.field(i)->name());
  }
  csv_ += '\n';
}

void History::Add(double time, const google::protobuf::Message& row) {
  const auto& reflection = *row.GetReflection();
  const std::string name = name_field_ ? reflection.GetString(row, name_field_) : "";
  // Fifteen digits hide the rounding error of steps times the time step.
  absl::StrAppendFormat(&csv_, "%.15g", time);
  if (name_field_) absl::StrAppend(&csv_, ",", CsvText(name));
  std::map<int, Series>& series = series_[name];
  for (const FieldDescriptor* column : columns_) {
    csv_ += ',';
    const double value = reflection.GetDouble(row, column) + 0.0;
    const bool given = !column->has_presence() || reflection.HasField(row, column);
    if (!given || !std::isfinite(value)) continue;
    csv_ += CsvNumber(value);
    series[column->number()].time.push_back(time);
    series[column->number()].value.push_back(value);
  }
  csv_ += '\n';
}

std::vector<std::string> History::Names() const {
  std::vector<std::string> names;
  names.reserve(series_.size());
  for (const auto& entry : series_) names.push_back(entry.first);
  return names;
}

Series History::Column(const std::string& name, int field_number) const {
  const auto owner = series_.find(name);
  if (owner == series_.end() || !owner->second.contains(field_number)) return {};
  return owner->second.at(field_number);
}

void History::Summarize(const std::string& name, double average_from,
                        google::protobuf::Message& summary) const {
  for (const FieldDescriptor* column : columns_) {
    const Series series = Column(name, column->number());
    if (series.size() == 0) continue;
    const FieldDescriptor* field = summary.GetDescriptor()->FindFieldByName(column->name());
    summary.GetReflection()
        ->MutableMessage(&summary, field)
        ->CopyFrom(StatisticOf(series, average_from));
  }
}

VectorSeries::VectorSeries(const History& history, const std::string& name, int first_field,
                           double start)
    : x_(history.Column(name, first_field).From(start)),
      y_(history.Column(name, first_field + 1).From(start)),
      z_(history.Column(name, first_field + 2).From(start)) {}

Series VectorSeries::Along(const Vec3& direction) const {
  Series series = x_;
  for (size_t i = 0; i < series.size(); ++i) series.value[i] = Dot(At(i), direction);
  return series;
}

double VectorSeries::MeanSize() const {
  Series series = x_;
  for (size_t i = 0; i < series.size(); ++i) series.value[i] = Norm(At(i));
  return Mean(series);
}

}  // namespace cumulo
