#include "worker/output/history.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <google/protobuf/reflection.h>
#include <cmath>

#include "worker/output/csv.h"

namespace cumulo {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// NaN if the row lacks it.
double ValueIn(const Message& row, const FieldDescriptor& field, const std::string& scalar) {
  const auto& reflection = *row.GetReflection();
  if (!field.is_map()) {
    return !field.has_presence() || reflection.HasField(row, &field)
               ? reflection.GetDouble(row, &field)
               : NAN;
  }
  for (const Message& entry : reflection.GetRepeatedFieldRef<Message>(row, &field)) {
    if (entry.GetReflection()->GetString(entry, field.message_type()->map_key()) != scalar)
      continue;
    return entry.GetReflection()->GetDouble(entry, field.message_type()->map_value());
  }
  return NAN;
}

Message& PlaceIn(Message& summary, const FieldDescriptor& field, const std::string& scalar) {
  if (!field.is_map()) return *summary.GetReflection()->MutableMessage(&summary, &field);
  Message& entry = *summary.GetReflection()->AddMessage(&summary, &field);
  entry.GetReflection()->SetString(&entry, field.message_type()->map_key(), scalar);
  return PlaceIn(entry, *field.message_type()->map_value(), "");
}

}  // namespace

History::History(const google::protobuf::Descriptor& type, const std::string& name_heading,
                 const std::vector<std::string>& scalars, int last_field)
    : name_field_(type.FindFieldByName("name")),
      csv_(name_field_ ? "time," + name_heading : "time") {
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE &&
        (field->number() < kFirstScalarField ? field->number() <= last_field : !scalars.empty())) {
      columns_.emplace_back(field, "");
      absl::StrAppend(&csv_, ",", field->name());
    }
    for (size_t k = 0; field->is_map() && k < scalars.size(); ++k) {
      columns_.emplace_back(field, scalars[k]);
      absl::StrAppend(&csv_, ",", field->name() == "scalars" ? "" : field->name() + ".",
                      scalars[k]);
    }
  }
  csv_ += '\n';
}

void History::Add(double time, const google::protobuf::Message& row) {
  const auto& reflection = *row.GetReflection();
  const std::string name = name_field_ ? reflection.GetString(row, name_field_) : "";
  // Fifteen digits hide the rounding error of steps times the time step.
  absl::StrAppendFormat(&csv_, "%.15g", time);
  if (name_field_) absl::StrAppend(&csv_, ",", CsvText(name));
  auto& columns = series_[name];
  for (const auto& [field, scalar] : columns_) {
    csv_ += ',';
    const double value = ValueIn(row, *field, scalar) + 0.0;
    if (!std::isfinite(value)) continue;
    csv_ += CsvNumber(value);
    Series& series = columns[{field->number(), scalar}];
    series.time.push_back(time);
    series.value.push_back(value);
  }
  csv_ += '\n';
}

std::vector<std::string> History::Names() const {
  std::vector<std::string> names;
  names.reserve(series_.size());
  for (const auto& entry : series_) names.push_back(entry.first);
  return names;
}

Series History::Column(const std::string& name, int field_number, const std::string& scalar) const {
  const auto owner = series_.find(name);
  if (owner == series_.end() || !owner->second.contains({field_number, scalar})) return {};
  return owner->second.at({field_number, scalar});
}

void History::Summarize(const std::string& name, double average_from,
                        google::protobuf::Message& summary) const {
  for (const auto& [column, scalar] : columns_) {
    const Series series = Column(name, column->number(), scalar);
    if (series.size() == 0) continue;
    PlaceIn(summary, *summary.GetDescriptor()->FindFieldByName(column->name()), scalar)
        .CopyFrom(StatisticOf(series, average_from));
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
