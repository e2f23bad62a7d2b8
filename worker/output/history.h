#pragma once

#include <google/protobuf/message.h>

#include <map>
#include <string>
#include <vector>

#include "common/vec3.h"
#include "worker/output/statistics.h"

namespace cumulo {

// Samples of one kind over time, such as BodySample. The message's numbers are the columns, and
// its `name`, if it has one, tells whose a row is. A map has a column for each scalar.
class History {
 public:
  // Fields from this number on are there only in a case with scalars.
  static constexpr int kFirstScalarField = 80;

  // `name_heading` heads the CSV file's column of names. Other fields past `last_field` are left
  // out.
  explicit History(const google::protobuf::Descriptor& type, const std::string& name_heading = "",
                   const std::vector<std::string>& scalars = {},
                   int last_field = google::protobuf::FieldDescriptor::kMaxNumber);

  void Add(double time, const google::protobuf::Message& row);

  const std::string& csv() const { return csv_; }
  std::vector<std::string> Names() const;
  // The values that `name` has had in a column, given by its field number.
  Series Column(const std::string& name, int field_number, const std::string& scalar = "") const;
  // Sets the Statistic of each column that has values, in the field of `summary` named like it.
  void Summarize(const std::string& name, double average_from,
                 google::protobuf::Message& summary) const;

 private:
  // A field, and a scalar if that is a map.
  using Heading = std::pair<const google::protobuf::FieldDescriptor*, std::string>;

  const google::protobuf::FieldDescriptor* name_field_;
  std::vector<Heading> columns_;
  // By name, then by field number and scalar.
  std::map<std::string, std::map<std::pair<int, std::string>, Series>> series_;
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
