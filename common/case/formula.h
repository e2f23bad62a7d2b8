#pragma once

#include <memory>
#include <string>

#include "common/status.h"
#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

using Parameters = google::protobuf::Map<std::string, double>;

// Refuses a name that a formula could not use, or that already means something in one.
absl::Status CheckParameterName(const std::string& name, const std::string& field);

// The finite value of a number, or of a formula in pi and the parameters.
absl::StatusOr<double> EvaluateNumber(const std::string& text, const Parameters& parameters,
                                      const std::string& field);

// Whether it is the word that asks for the initial pressure to be solved for.
bool IsSolve(const google::protobuf::Value& value);

// A number, or a formula in x, y, z, pi and the case's parameters. Evaluating changes the parser's
// variables, so each thread needs its own copy.
class Formula {
 public:
  // An unset value is zero. Errors are CaseErrors of `field`.
  static absl::StatusOr<Formula> Parse(const google::protobuf::Value& value,
                                       const Parameters& parameters, const std::string& field);

  // A formula in t alone, which is evaluated with the time as the point's x.
  static absl::StatusOr<Formula> ParseInTime(const google::protobuf::Value& value,
                                             const Parameters& parameters,
                                             const std::string& field);

  explicit Formula(double constant = 0);
  Formula(const Formula& other);
  Formula& operator=(const Formula& other);
  ~Formula();

  // Whether it has the same value everywhere.
  bool constant() const;
  // The value at a point, which may be NaN or infinite.
  double operator()(const Vec3& point);

 private:
  class Parser;

  static absl::StatusOr<Formula> Compile(const google::protobuf::Value& value,
                                         const Parameters& parameters, const std::string& field,
                                         bool in_time);

  double constant_ = 0;
  std::unique_ptr<Parser> parser_;
};

// A Formula for each component. Missing components are zero.
class VectorFormula {
 public:
  static absl::StatusOr<VectorFormula> Parse(
      const google::protobuf::RepeatedPtrField<google::protobuf::Value>& values,
      const Parameters& parameters, const std::string& field);

  bool constant() const { return x_.constant() && y_.constant() && z_.constant(); }
  Vec3 operator()(const Vec3& point) { return {x_(point), y_(point), z_(point)}; }

 private:
  Formula x_, y_, z_;
};

}  // namespace cumulo
