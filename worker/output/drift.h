#pragma once

#include "cumulo/v1/case.pb.h"
#include "worker/output/history.h"

namespace cumulo {

struct Histories {
  const History& loads;
  const History& boundaries;
  const History& probes;
  const History& monitors;
  const History& zones;
  const History& flow_control;
  const History& scalars;
  const History& solids;
};

// Adds one warning, of the worst, if any means still drift over the case's averaging window.
void WarnOfDrift(const Histories& histories, const v1::Case& resolved, v1::Summary& summary);

}  // namespace cumulo
