#pragma once

#include "cumulo/v1/case.pb.h"
#include "cumulo/v1/sample.pb.h"
#include "cumulo/v1/summary.pb.h"
#include "worker/output/history.h"

namespace cumulo {

// Adds `total`, if there are several bodies, and the coefficients that the reference allows.
void CompleteLoads(const v1::Case& resolved, v1::Sample& sample);

// Fills in each body's statistics and Strouhal number, and warns of drag that still drifts.
void SummarizeLoads(const History& loads, const v1::Case& resolved, v1::Summary& summary);

}  // namespace cumulo
