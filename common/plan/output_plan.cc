#include "common/plan/output_plan.h"

#include <cmath>
#include <limits>

#include "common/case/wording.h"

namespace cumulo {
namespace {

constexpr int kUsualPhases = 8;
// In cells. It keeps rounding from deciding about a centre that lies on a box's side.
constexpr double kSlack = 1e-6;

}  // namespace

View ViewOf(const Cutout& cutout, const Lattice& lattice) {
  const auto& [bounds, stride] = cutout;
  const Vec3 low = lattice.Coordinates(bounds.min);
  const Vec3 high = lattice.Coordinates(bounds.max);
  View view = {{{}, {1, 1, 1}, std::min(stride, std::ranges::max(lattice.size))},
               {false, false, lattice.dimensions == 2}};
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const double end = lattice.size[axis] - 1;
    double first = std::max(std::ceil(low[axis] - kSlack), 0.);
    double last = std::min(std::floor(high[axis] + kSlack), end);
    if (first > last) {
      first = last = std::clamp(std::round((low[axis] + high[axis]) / 2 + kSlack), 0., end);
    }
    const auto span = static_cast<int>(last - first);
    view.box.first[axis] = static_cast<int>(first) + span % view.box.stride / 2;
    view.box.size[axis] = span / view.box.stride + 1;
    view.flat[axis] = bounds.min[axis] == bounds.max[axis];
  }
  return view;
}

namespace {

template <class Box>
Bounds BoundsOf(const Box& box, const Lattice& lattice) {
  return box.min().empty() ? lattice.domain : Bounds{Vec3::From(box.min()), Vec3::From(box.max())};
}

Bounds BoundsOf(const v1::SliceOutput& slice, const Lattice& lattice) {
  const int axis = slice.plane_case() - v1::SliceOutput::kX;
  Bounds bounds = lattice.domain;
  bounds.min[axis] = bounds.max[axis] = Vec3{slice.x(), slice.y(), slice.z()}[axis];
  return bounds;
}

template <class Message>
void FillSeries(Message& series, bool scalars) {
  if (!series.has_stride()) series.set_stride(1);
  if (!series.quantities().empty()) return;
  series.add_quantities(v1::QUANTITY_VELOCITY);
  series.add_quantities(v1::QUANTITY_PRESSURE);
  if (scalars) series.add_quantities(v1::QUANTITY_SCALARS);
}

void FillMeans(v1::MeanOutput& means, bool scalars) {
  if (!means.has_stride()) means.set_stride(1);
  if (means.has_phases() && !means.phases().has_count()) {
    means.mutable_phases()->set_count(kUsualPhases);
  }
  if (!means.quantities().empty()) return;
  for (const auto mean :
       {v1::MeanOutput::MEAN_VELOCITY, v1::MeanOutput::MEAN_PRESSURE,
        v1::MeanOutput::MEAN_REYNOLDS_STRESS, v1::MeanOutput::MEAN_TURBULENCE_INTENSITY}) {
    means.add_quantities(mean);
  }
  if (scalars) means.add_quantities(v1::MeanOutput::MEAN_SCALARS);
}

}  // namespace

v1::Output OutputOf(const v1::Case& spec) {
  v1::Output output = spec.output();
  const bool scalars = !spec.scalars().empty();
  if (!output.fields().has_none()) FillSeries(*output.mutable_fields(), scalars);
  for (v1::SliceOutput& slice : *output.mutable_slices()) FillSeries(slice, scalars);
  for (v1::BoxOutput& box : *output.mutable_boxes()) FillSeries(box, scalars);
  if (output.has_means()) FillMeans(*output.mutable_means(), scalars);
  if (output.compression() == v1::Output::COMPRESSION_UNSPECIFIED) {
    output.set_compression(v1::Output::COMPRESSION_NONE);
  }
  return output;
}

double AverageFrom(const v1::Time& time) {
  return time.has_average_from() ? time.average_from() : time.end() / 2;
}

std::vector<SeriesPlan> ListSeries(const v1::Case& spec, const Lattice& lattice) {
  const v1::Output output = OutputOf(spec);
  std::vector<SeriesPlan> list;
  const auto add = [&](const std::string& name, const std::string& setting, const auto& series,
                       const auto& place) {
    const double every =
        series.has_every() ? series.every() : std::numeric_limits<double>::infinity();
    list.push_back({name, setting, every, {}, {BoundsOf(place, lattice), series.stride()}});
    for (const int quantity : series.quantities()) {
      list.back().quantities.push_back(static_cast<v1::Quantity>(quantity));
    }
  };
  const auto add_each = [&](const std::string& key, const auto& named) {
    for (int i = 0; i < named.size(); ++i) {
      add(key + "/" + named[i].name(), ItemPath("output." + key, i), named[i], named[i]);
    }
  };
  const v1::FieldOutput& fields = output.fields();
  if (!fields.has_none()) add("fields", "output.fields", fields, fields.box());
  add_each("slices", output.slices());
  add_each("boxes", output.boxes());
  return list;
}

Cutout CutoutOfMeans(const v1::Case& spec, const Lattice& lattice) {
  const v1::MeanOutput& means = spec.output().means();
  return {BoundsOf(means.box(), lattice), std::max(means.stride(), 1)};
}

bool Holds(const v1::MeanOutput& means, v1::MeanOutput::Mean mean) {
  return std::ranges::contains(means.quantities(), mean);
}

bool NeedsProducts(const v1::MeanOutput& means) {
  return Holds(means, v1::MeanOutput::MEAN_REYNOLDS_STRESS) ||
         Holds(means, v1::MeanOutput::MEAN_TURBULENCE_INTENSITY);
}

int ComponentsOf(v1::Quantity quantity) {
  switch (quantity) {
    case v1::QUANTITY_VELOCITY:
    case v1::QUANTITY_VORTICITY:
    case v1::QUANTITY_VELOCITY_CURVATURE:
      return 3;
    case v1::QUANTITY_RESOLUTION_INDICATORS:
      return 4;
    case v1::QUANTITY_VISCOUS_STRESS:
      return 6;
    case v1::QUANTITY_HIGHER_CUMULANTS:
      return 17;
    default:
      return 1;
  }
}

int ComponentsOf(v1::MeanOutput::Mean mean) {
  if (mean == v1::MeanOutput::MEAN_VELOCITY) return 3;
  return mean == v1::MeanOutput::MEAN_REYNOLDS_STRESS ? 6 : 1;
}

}  // namespace cumulo
