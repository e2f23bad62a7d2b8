#include "common/case/check_output.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "common/case/rules.h"
#include "common/case/wording.h"
#include "common/vec3.h"

namespace cumulo {
namespace {

constexpr int kMostSeries = 100;
constexpr int kMostPercentiles = 20;
constexpr int kMostPhases = 360;

class OutputRules : Rules {
 public:
  using Rules::Rules;

  absl::Status Check() {
    const v1::Output& output = spec_.output();
    CheckFields(output.fields(), "output.fields");
    CheckList(output.slices(), "output.slices");
    CheckList(output.boxes(), "output.boxes");
    CheckMeans(output.means(), "output.means");
    return fault_;
  }

 private:
  template <class List>
  void Distinct(const List& list, const std::string& field) {
    std::set<typename List::value_type> seen;
    for (int i = 0; i < list.size(); ++i) {
      Require(seen.insert(list[i]).second, ItemPath(field, i), "is listed twice");
    }
  }

  template <class Box>
  void CheckRegion(const Box& box, const std::string& field) {
    Region(box.min(), box.max(), field);
  }

  template <class Message>
  void CheckContents(const Message& output, const std::string& field) {
    Distinct(output.quantities(), field + ".quantities");
    const int scalars = std::is_same_v<Message, v1::MeanOutput> ? int{v1::MeanOutput::MEAN_SCALARS}
                                                                : int{v1::QUANTITY_SCALARS};
    Require(!spec_.scalars().empty() || !std::ranges::contains(output.quantities(), scalars),
            field + ".quantities", "the case has no scalars; remove them from this list");
    if (output.has_stride()) Positive(output.stride(), field + ".stride");
  }

  template <class Message>
  void CheckSeries(const Message& series, const std::string& field) {
    if (series.has_every()) Positive(series.every(), field + ".every");
    CheckContents(series, field);
  }

  void CheckFields(const v1::FieldOutput& fields, const std::string& field) {
    CheckSeries(fields, field);
    if (fields.has_box()) CheckRegion(fields.box(), field + ".box");
    Require(!fields.has_none() ||
                (fields.quantities().empty() && !fields.has_box() && !fields.has_stride()),
            field, "none cannot be given together with quantities, box or stride; keep one");
  }

  void CheckPlace(const v1::BoxOutput& box, const std::string& field) { CheckRegion(box, field); }

  void CheckPlace(const v1::SliceOutput& slice, const std::string& field) {
    if (!Require(slice.plane_case() != v1::SliceOutput::PLANE_NOT_SET, field,
                 "has no position; give x, y or z, in m")) {
      return;
    }
    const int axis = slice.plane_case() - v1::SliceOutput::kX;
    const std::string path = KeyPath(field, kAxisNames[axis]);
    if (Require(axis < dimensions_, path, "a 2D case has no z; give x or y, or use a box")) {
      InDomain(Vec3{slice.x(), slice.y(), slice.z()}[axis], axis, path);
    }
  }

  template <class List>
  void CheckList(const List& list, const std::string& field) {
    Require(list.size() <= kMostSeries, field, absl::StrCat("has more than ", kMostSeries));
    std::set<std::string> names;
    for (int i = 0; i < list.size(); ++i) {
      const std::string item = ItemPath(field, i);
      FileName(list[i].name(), names, item);
      CheckPlace(list[i], item);
      CheckSeries(list[i], item);
    }
  }

  void CheckMeans(const v1::MeanOutput& means, const std::string& field) {
    CheckContents(means, field);
    if (means.has_box()) CheckRegion(means.box(), field + ".box");
    if (means.has_every_steps()) Positive(means.every_steps(), field + ".every_steps");
    const Numbers& percentiles = means.speed_percentiles();
    const std::string path = field + ".speed_percentiles";
    Distinct(percentiles, path);
    Require(percentiles.size() <= kMostPercentiles, path,
            absl::StrCat("has more than ", kMostPercentiles));
    for (int i = 0; i < percentiles.size(); ++i) {
      Require(percentiles[i] >= 0 && percentiles[i] <= 100, ItemPath(path, i),
              "must be from 0 to 100, but is " + ShortestText(percentiles[i]));
    }
    if (means.has_phases()) CheckPhases(means.phases(), field + ".phases");
  }

  void CheckPhases(const v1::Phases& phases, const std::string& field) {
    RequiredPositive(phases.has_period(), phases.period(), field + ".period", "s");
    Require(!phases.has_count() || (phases.count() >= 1 && phases.count() <= kMostPhases),
            field + ".count", absl::StrCat("must be from 1 to ", kMostPhases));
    Require(!spec_.time().has_stop_when_steady(), field,
            "cannot be given together with time.stop_when_steady; keep one");
  }
};

}  // namespace

absl::Status CheckOutput(const v1::Case& spec) { return OutputRules(spec).Check(); }

}  // namespace cumulo
