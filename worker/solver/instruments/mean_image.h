#pragma once

#include "worker/solver/instruments/cell_list.h"
#include "worker/solver/instruments/instrument.h"
#include "worker/solver/instruments/running_means.h"

// Turns the statistics of a list of cells into an image's arrays.

namespace cumulo {

// `pressure_level` is its mean over the same instants, in Pa.
Image MeanImage(const Rig& rig, const CellList& cells, const RunningMeans& means,
                const std::vector<v1::MeanOutput::Mean>& quantities, double pressure_level);

// It needs BatchMeans::kFewest batches.
void AddUncertainties(const Rig& rig, const CellList& cells, const RunningMeans& means,
                      double level_uncertainty, Image& image);

void AddPercentiles(const Rig& rig, const CellList& cells, std::span<const uint32_t> histograms,
                    Image& image);

}  // namespace cumulo
