#include "worker/solver/instruments/speed_histograms.h"

#include <algorithm>

namespace cumulo {

AddToHistograms CountSpeeds(const StateView& state, const BodyForce& force,
                            const Buffer<CellId>& cells, Buffer<uint32_t>& histograms) {
  // It reads the extremes, and changes one bin.
  constexpr int64_t kBytesACell = sizeof(CellId) + sizeof(Flow<float>) + 4 * sizeof(uint32_t);
  const auto count = static_cast<int64_t>(cells.size());
  return {count / kListTile, count * kBytesACell, state, force, cells.data(), histograms.data()};
}

double SpeedQuantile(std::span<const uint32_t> histograms, int64_t cell, double share) {
  using Kernel = AddToHistograms;
  const auto word = [&](int index) {
    return histograms[PlaceInTiles(cell, Kernel::kWords) + index * kListTile];
  };
  const double lowest = std::bit_cast<float>(~word(Kernel::kLowest));
  const double highest = std::bit_cast<float>(word(Kernel::kHighest));
  const double width = Kernel::BinWidth(word(Kernel::kHighest));
  double rank = 0;
  for (int bin = 0; bin < Kernel::kBins; ++bin) rank += word(bin);
  rank *= share;
  for (int bin = 0; bin < Kernel::kBins; rank -= word(bin++)) {
    if (word(bin) == 0 || rank > word(bin)) continue;
    return std::lerp(std::max(bin * width, lowest), std::min((bin + 1) * width, highest),
                     rank / word(bin));
  }
  return highest;
}

}  // namespace cumulo
