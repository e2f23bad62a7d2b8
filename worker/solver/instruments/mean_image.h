#pragma once

#include <optional>

#include "worker/solver/instruments/cell_list.h"
#include "worker/solver/instruments/instrument.h"
#include "worker/solver/instruments/running_means.h"

// Turns the statistics of a list of cells into an image's arrays.

namespace cumulo {

Image MeanImage(const Rig& rig, const CellList& cells, const RunningMeans& means,
                const std::vector<v1::MeanOutput::Mean>& quantities);

// This and the next need BatchMeans::kFewest batches.
void AddUncertainties(const Rig& rig, const CellList& cells, const RunningMeans& means,
                      Image& image);

// The change of the mean velocity from the window's first half to its second, over its size; both
// as rms over the cells. It is nothing if fluctuations explain it.
std::optional<double> VelocityDrift(const CellList& cells, const RunningMeans& means);

void AddPercentiles(const Rig& rig, const CellList& cells, std::span<const uint32_t> histograms,
                    Image& image);

}  // namespace cumulo
