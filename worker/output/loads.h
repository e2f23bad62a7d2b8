#pragma once

#include "common/vec3.h"
#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/sample.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/output/history.h"

namespace cumulo {

inline constexpr char kTotalName[] = "total";

struct LoadAxes {
  explicit LoadAxes(const v1::Reference& reference)
      : drag(Vec3::From(reference.drag_direction())),
        lift(Vec3::From(reference.lift_direction())),
        side(Cross(lift, drag)) {}

  Vec3 drag, lift, side;
};

// Adds `total`, if there are several bodies, and the coefficients that the reference allows.
void CompleteLoads(const v1::Case& resolved, v1::Sample& sample);

// Fills in each body's statistics and Strouhal number.
void SummarizeLoads(const History& loads, const v1::Case& resolved, v1::Summary& summary);

// The power spectral density of each body's force over the averaging window.
std::string SpectraCsv(const History& loads, const v1::Case& resolved);

}  // namespace cumulo
