#pragma once

#include <numbers>

#include "worker/kernels/boundary/control.h"
#include "worker/kernels/boundary/links.h"

namespace cumulo {

// One Fourier mode of synthetic turbulence.
struct Wave {
  Vector<float> number;
  // As a share of the mean speed.
  Vector<float> amplitude;
  // In 2^-32 turns, at step 0 and for each step.
  uint32_t phase, rate;
};

// A tile of an inlet whose profile changes in time.
struct DrivenTile {
  PatchTile tile;
  // Each mode's amplitude is a signal, from this column on.
  int first_signal, modes;
  int first_wave, waves;
};

// Writes a step's velocities into the tiles' data: the sum of their modes, with eddies on it. An
// item is a tile.
struct DriveInlets {
  static constexpr char kName[] = "drive_inlets";
  static constexpr int kGrain = 1;
  int64_t items;
  int64_t bytes;
  const DrivenTile* tiles;
  const Wave* waves;
  float* data;
  SignalView signals;
  Clock clock;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    for (int64_t item = begin; item < end; ++item) {
      for (int lane = 0; lane < kTileCells; lane += Lanes::kWidth)
        RunLanes<Lanes>(tiles[item], lane);
    }
  }

  template <class Lanes>
  CUMULO_INLINE void RunLanes(const DrivenTile& driven, int lane) const {
    using R = typename Lanes::Real;
    const int64_t step = clock.step();
    const DataRows layout(driven.tile, Lanes::CountBits(driven.tile.directions));
    const auto row = [&](int index) {
      return data + (size_t{driven.tile.first_data_row} + index) * kTileCells + lane;
    };
    const auto sum_modes = [&](int index) {
      R sum(0);
      for (int mode = 0; mode < driven.modes; ++mode) {
        const R shape = Lanes::Load(row(layout.motion + (mode + 1) * layout.in_motion + index));
        sum = Fma(R(signals.At(step, 0, driven.first_signal + mode)), shape, sum);
      }
      return sum;
    };
    Vector<R> position;
    Vector<R> mean;
    Unroll<3>([&](auto axis) {
      position[axis] = Lanes::Load(row(DataRows::kPosition + axis));
      mean[axis] = sum_modes(axis);
    });
    const Vector<R> eddy =
        Plus(Vector<R>::Zero(), Sqrt(Dot(mean, mean)), Eddies(driven, position, step));
    Unroll<3>([&](auto axis) { Lanes::Store(row(layout.motion + axis), mean[axis] + eddy[axis]); });
    ForEachRow(driven.tile.directions, [&](auto out, int index) {
      Lanes::Store(row(layout.motion + 3 + index), sum_modes(3 + index) + Along<out.value>(eddy));
    });
  }

  template <class R>
  CUMULO_INLINE Vector<R> Eddies(const DrivenTile& driven, const Vector<R>& position,
                                 int64_t step) const {
    constexpr auto kRadians = static_cast<float>(std::numbers::pi * 0x1p-31);
    auto sum = Vector<R>::Zero();
    for (int i = driven.first_wave; i < driven.first_wave + driven.waves; ++i) {
      const Wave wave = waves[i];
      const auto turns = static_cast<int32_t>(wave.phase + static_cast<uint32_t>(step) * wave.rate);
      const R phase =
          Dot(Spread<R>(wave.number), position) + R(kRadians * static_cast<float>(turns));
      sum = Plus(sum, QuickCos(phase), Spread<R>(wave.amplitude));
    }
    return sum;
  }
};

}  // namespace cumulo
