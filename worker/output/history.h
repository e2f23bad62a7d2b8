#pragma once

#include <google/protobuf/message.h>

#include <map>
#include <string>
#include <vector>

#include "common/vec3.h"
#include "worker/output/statistics.h"

namespace cumulo {

// Samples of one kind over time, such as BodySample. The message's numbers are the columns, and
// its `name`, if it has one, tells whose a row is.
class History {
 public:
  // `name_heading` heads the CSV file's column of names. Fields past `last_field` are left out.
  explicit History(const google::protobuf::Descriptor& type, const std::string& name_heading = "",
                   int last_field = google::protobuf::FieldDescriptor::kMaxNumber);

  void Add(double time, const google::protobuf::Message& row);

  const std::string& csv() const { return csv_; }
  std::vector<std::string> Names() const;
  // The values that `name` has had in a column, given by its field number.
  Series Column(const std::string& name, int field_number) const;
  // Sets the Statistic of each column that has values, in the field of `summary` named like it.
  void Summarize(const std::string& name, double average_from,
                 google::protobuf::Message& summary) const;

 private:
  const google::protobuf::FieldDescriptor* name_field_;
  std::vector<const google::protobuf::FieldDescriptor*> columns_;
  // By name, then by field number.
  std::map<std::string, std::map<int, Series>> series_;
  std::string csv_;
};

// Three columns of a history with consecutive field numbers, from some time on.
class VectorSeries {
 public:
  VectorSeries(const History& history, const std::string& name, int first_field, double start);

  // False before the start, and when a component was not finite. The others need it.
  bool complete() const { return x_.size() > 0 && x_.time == y_.time && x_.time == z_.time; }
  Series Along(const Vec3& direction) const;
  double MeanSize() const;

 private:
  Vec3 At(size_t i) const { return {x_.value[i], y_.value[i], z_.value[i]}; }

  Series x_, y_, z_;
};

}  // namespace cumulo
