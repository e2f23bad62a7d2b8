#pragma once

#include "worker/kernels/boundary/links.h"
#include "worker/kernels/scalar/riders.h"

namespace cumulo {

// Draws the density and momentum of a layer's cells towards their own running means. Damping both
// alike leaves the impedance as it is, so that a wave enters the layer without a reflection. An
// item is a tile of cells.
struct AbsorbWaves {
  static constexpr char kName[] = "absorb_waves";
  static constexpr int kGrain = 1;
  static constexpr int kMeans = 4;
  int64_t items;
  int64_t bytes;
  const CellId* cells;
  const float* rates;
  // A row for each word.
  float* means;
  StateView state;
  Riders riders;
  // How quickly the means follow. Before `first_step` they are the state itself.
  float forgetting;
  int64_t first_step;
  Clock clock;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    using R = typename Lanes::Real;
    const bool damps = clock.step() >= first_step;
    for (int64_t at = begin * kTileCells; at < end * kTileCells; at += Lanes::kWidth) {
      const auto own = Lanes::LoadPlaces(cells + at);
      const R rate = damps ? Lanes::Load(rates + at) : R(0);
      const Conserved<R> words = LoadConserved<Lanes>(state, own);
      Conserved<R> change;
      Unroll<kMeans>([&](auto word) {
        float* mean = means + (at / kTileCells * kMeans + word) * kTileCells + at % kTileCells;
        const R swing = words[word] - Lanes::Load(mean);
        Lanes::Store(mean, Fma(R(damps ? forgetting : 1), swing, Lanes::Load(mean)));
        change[word] = -rate * swing;
      });
      AddConserved<Lanes>(state, own, words, change);
      riders.Follow<Lanes>(own, words[kDensity], Vector<R>::Zero(), change);
    }
  }
};

}  // namespace cumulo
