#include "common/case/velocity_profile.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <regex>
#include <set>

#include "common/case/modulation.h"
#include "common/case/wording.h"

namespace cumulo {
namespace {

// 0 to 2 are coordinates, 3 to 5 velocity components, and 6 is the speed.
constexpr int kVelocity = 3;
constexpr int kSpeed = 6;

absl::StatusOr<int> MeaningOf(const std::string& heading, const std::string& field) {
  static const std::map<std::string, int> meanings = {
      {"x", 0},  {"y", 1},  {"z", 2},  {"velocityx", 3}, {"velocityy", 4}, {"velocityz", 5},
      {"ux", 3}, {"uy", 4}, {"uz", 5}, {"vx", 3},        {"vy", 4},        {"vz", 5},
      {"u", 3},  {"v", 4},  {"w", 5},  {"speed", kSpeed}};
  static const std::regex si_unit(R"([\[(]m(/s)?[\])]$)");
  const std::string word = std::regex_replace(
      absl::StrReplaceAll(absl::AsciiStrToLower(heading), {{" ", ""}, {"_", ""}, {"-", ""}}),
      si_unit, "");
  if (const auto found = meanings.find(word); found != meanings.end()) return found->second;
  return CaseError(field, "cannot use the column " + QuotedExcerpt(heading) +
                              "; head them x, y or z, in m, and velocity_x, velocity_y, velocity_z "
                              "or speed, in m/s");
}

}  // namespace

// A table's rows. On a line or a full grid they are interpolated linearly; scattered ones by the
// inverse distances of the nearest.
class VelocityProfile::Samples {
 public:
  static absl::StatusOr<std::shared_ptr<const Samples>> Of(const v1::Table& table,
                                                           const Vec3& inward,
                                                           const std::string& field) {
    auto samples = std::make_shared<Samples>();
    std::vector<Row>& rows = samples->rows_;
    rows.resize(table.columns(0).values_size());
    std::set<int> seen;
    for (const v1::Column& column : table.columns()) {
      CUMULO_ASSIGN_OR_RETURN(const int meaning, MeaningOf(column.name(), field));
      if (!seen.insert(meaning).second)
        return CaseError(field, "has two columns like " + QuotedExcerpt(column.name()));
      for (size_t i = 0; i < rows.size(); ++i) {
        const double value = column.values(static_cast<int>(i));
        (meaning < kVelocity ? rows[i].point : rows[i].velocity) +=
            value * (meaning == kSpeed ? inward : Vec3::Unit(meaning % 3));
      }
    }
    if (*seen.begin() >= kVelocity || *seen.rbegin() < kVelocity) {
      return CaseError(field, "needs a column for x, y or z, and one for a velocity or the speed");
    }
    samples->Index();
    return samples;
  }

  Vec3 At(const Vec3& point) const { return gridded_ ? Multilinear(point) : Weighted(point); }

 private:
  struct Row {
    Vec3 point, velocity;
  };

  void Index() {
    const auto order = [](const Row& row) {
      return std::tuple(row.point.x, row.point.y, row.point.z);
    };
    std::ranges::stable_sort(rows_, {}, order);
    rows_.erase(std::ranges::unique(rows_, {}, order).begin(), rows_.end());
    double places = 1;
    for (int axis = 0; axis < 3; ++axis) {
      std::set<double> distinct;
      for (const Row& row : rows_) distinct.insert(row.point[axis]);
      levels_[axis].assign(distinct.begin(), distinct.end());
      places *= static_cast<double>(distinct.size());
    }
    gridded_ = places == static_cast<double>(rows_.size());
  }

  Vec3 Multilinear(const Vec3& point) const {
    Vec3 sum;
    for (int corner = 0; corner < 8; ++corner) {
      size_t index = 0;
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double>& levels = levels_[axis];
        const size_t above = std::ranges::upper_bound(levels, point[axis]) - levels.begin();
        const size_t low = std::max<size_t>(above, 1) - 1;
        const size_t high = std::min(above, levels.size() - 1);
        const double share =
            low == high ? 0 : (point[axis] - levels[low]) / (levels[high] - levels[low]);
        const bool upper = (corner >> axis & 1) != 0;
        weight *= upper ? share : 1 - share;
        index = index * levels.size() + (upper ? high : low);
      }
      sum += weight * rows_[index].velocity;
    }
    return sum;
  }

  // Franke and Little's weights, which fall to zero at the first row that is left out.
  Vec3 Weighted(Vec3 point) const {
    constexpr size_t kNearest = 6;
    for (int axis = 0; axis < 3; ++axis) {
      if (levels_[axis].size() == 1) point[axis] = levels_[axis][0];
    }
    std::vector<std::pair<double, const Row*>> near;
    for (const Row& row : rows_) {
      const double square = Dot(row.point - point, row.point - point);
      if (near.size() > kNearest && square >= near.back().first) continue;
      near.emplace(std::ranges::upper_bound(near, square, {}, &decltype(near)::value_type::first),
                   square, &row);
      near.resize(std::min(near.size(), kNearest + 1));
    }
    const double reach = std::sqrt(near.back().first) * 1.001;
    Vec3 sum;
    double weights = 0;
    for (const auto& [square, row] : near) {
      if (square == 0) return row->velocity;
      const double weight = std::pow(1 / std::sqrt(square) - 1 / reach, 2);
      sum += weight * row->velocity;
      weights += weight;
    }
    return sum / weights;
  }

  std::vector<Row> rows_;
  std::array<std::vector<double>, 3> levels_;
  bool gridded_ = false;
};

absl::StatusOr<VelocityProfile> VelocityProfile::Of(const v1::Boundary& boundary,
                                                    const Parameters& parameters,
                                                    const std::string& field, const Vec3& inward,
                                                    double area) {
  const std::string path = KindPath(boundary, field);
  const v1::Inlet& inlet = boundary.inlet();
  const auto& given = boundary.has_inlet()       ? inlet.velocity()
                      : boundary.has_far_field() ? boundary.far_field().velocity()
                                                 : boundary.wall().velocity();
  VelocityProfile profile;
  profile.inward_ = inward;
  CUMULO_ASSIGN_OR_RETURN(profile.vector_,
                          VectorFormula::Parse(given, parameters, path + ".velocity"));
  CUMULO_ASSIGN_OR_RETURN(profile.speed_,
                          Formula::Parse(inlet.speed(), parameters, path + ".speed"));
  if (inlet.has_flow_rate()) profile.speed_ = Formula(inlet.flow_rate() / area);
  if (inlet.has_table()) {
    CUMULO_ASSIGN_OR_RETURN(profile.table_, Samples::Of(inlet.table(), inward, path + ".table"));
  }
  if (boundary.wall().has_rotation()) {
    const v1::Spin& spin = boundary.wall().rotation();
    const Vec3 axis = spin.axis().empty() ? Vec3::Unit(2) : Normalized(Vec3::From(spin.axis()));
    profile.spin_ = spin.rpm() * std::numbers::pi / 30 * axis;
    profile.spin_center_ = Vec3::From(spin.center());
  }
  return profile;
}

bool VelocityProfile::constant() const {
  return vector_.constant() && speed_.constant() && spin_ == Vec3{} && !table_;
}

Vec3 VelocityProfile::operator()(const Vec3& point) {
  if (table_) return table_->At(point);
  return vector_(point) + speed_(point) * inward_ + Cross(spin_, point - spin_center_);
}

}  // namespace cumulo
