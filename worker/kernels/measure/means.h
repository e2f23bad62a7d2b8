#pragma once

#include <bit>

#include "worker/kernels/lattice/storage.h"

// Statistics are kept for a list of cells, in tiles that hold a row for each word. That suits every
// back end, and so a checkpoint too.

namespace cumulo {

inline constexpr int kListTile = 32;

// Where a cell's first word is. Its others follow kListTile apart.
constexpr int64_t PlaceInTiles(int64_t cell, int words) {
  return cell / kListTile * (kListTile * words) + cell % kListTile;
}

// A cell's words: the means of the excess density and of the velocity; then, if wanted, the sums of
// the products of the velocity's deviations, and the mean speed. A scalar has only its mean and the
// sum of its squared deviations.
struct MeanWords {
  static constexpr int kFlow = 4;
  static constexpr int kProducts = 6;

  bool products = false;
  bool speed = false;
  bool scalar = false;

  // The words of a product's factors, in the order xx, yy, zz, xy, yz, xz.
  constexpr int FirstFactor(int product) const { return scalar ? 0 : 1 + product % 3; }
  constexpr int SecondFactor(int product) const {
    return scalar ? 0 : 1 + (product + product / 3) % 3;
  }

  constexpr int first_product() const { return scalar ? 1 : kFlow; }
  constexpr int product_count() const { return scalar ? 1 : products ? kProducts : 0; }
  constexpr int speed_word() const { return first_product() + product_count(); }
  constexpr int count() const { return speed_word() + (speed ? 1 : 0); }
};

// Adds a sample by Welford's method, which keeps a small variance on a large mean. An item is a
// tile.
struct AddToMeans {
  static constexpr char kName[] = "means";
  static constexpr int kGrain = 4;
  int64_t items;
  int64_t bytes;
  StateView state;
  BodyForce force;
  // If the words are a scalar's.
  StateView scalar;
  const CellId* cells;
  MeanWords words;
  // One over the number of samples, with this one.
  float share;
  float* means;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    for (int64_t cell = begin * kListTile; cell < end * kListTile; cell += Lanes::kWidth) {
      RunLanes<Lanes>(cell);
    }
  }

  template <class Lanes>
  CUMULO_INLINE void RunLanes(int64_t cell) const {
    using R = typename Lanes::Real;
    constexpr int kFlow = MeanWords::kFlow;
    constexpr int kProducts = MeanWords::kProducts;
    float* rows = means + PlaceInTiles(cell, words.count());
    const auto load = [&](int word) { return Lanes::Load(rows + word * kListTile); };
    const auto store = [&](int word, const R& to) { Lanes::Store(rows + word * kListTile, to); };

    // All loads come before any store, so that a GPU waits for them once.
    const auto own = Lanes::LoadPlaces(cells + cell);
    if (words.scalar) {
      const R mean = load(0), squares = load(1);
      const R gap = Fma(LoadConserved<Lanes>(scalar, own)[kDensity],
                        Inverse(R(1) + LoadConserved<Lanes>(state, own)[kDensity]), -mean);
      store(0, Fma(R(share), gap, mean));
      return store(1, Fma(R(1 - share), gap * gap, squares));
    }
    auto old = Values<R, kFlow + kProducts>::Zero();
    Unroll<kFlow>([&](auto i) { old[i] = load(i); });
    if (words.products) Unroll<kProducts>([&](auto i) { old[kFlow + i] = load(kFlow + i); });
    const R speed = words.speed ? load(words.speed_word()) : R(0);
    const Flow<R> flow = FlowOf(LoadConserved<Lanes>(state, own), force);

    Values<R, kFlow> gap;
    gap[0] = flow.excess_density - old[0];
    Unroll<3>([&](auto axis) { gap[1 + axis] = flow.velocity[axis] - old[1 + axis]; });
    Unroll<kFlow>([&](auto i) { store(i, Fma(R(share), gap[i], old[i])); });
    if (words.products) {
      Unroll<kProducts>([&](auto i) {
        const R product = gap[MeanWords{}.FirstFactor(i)] * gap[MeanWords{}.SecondFactor(i)];
        store(kFlow + i, Fma(R(1 - share), product, old[kFlow + i]));
      });
    }
    if (words.speed) {
      const R now = Sqrt(Dot(flow.velocity, flow.velocity));
      store(words.speed_word(), Fma(R(share), now - speed, speed));
    }
  }
};

// Counts a sample in each cell's histogram of its speed. The bins are equal, and reach from zero to
// the power of two above the highest speed so far. An item is a tile.
struct AddToHistograms {
  static constexpr int kBinBits = 5;
  static constexpr int kBins = 1 << kBinBits;
  // After the bins come the highest speed's bits, which order as the speeds do, and the complement
  // of the lowest's. So an empty histogram is all zeros.
  static constexpr int kHighest = kBins, kLowest = kBins + 1, kWords = kBins + 2;

  // The biased exponent, with a floor that keeps the bins' width a normal number.
  static constexpr int ExponentOf(uint32_t highest) {
    return highest >> 23 < 32 ? 32 : highest >> 23;
  }
  static constexpr float BinWidth(uint32_t highest) {
    return std::bit_cast<float>((ExponentOf(highest) + 1 - kBinBits) << 23);
  }

  static constexpr char kName[] = "speed_histograms";
  static constexpr int kGrain = 4;
  int64_t items;
  int64_t bytes;
  StateView state;
  BodyForce force;
  const CellId* cells;
  uint32_t* histograms;

  template <class Lanes>
  CUMULO_INLINE void Run(int64_t begin, int64_t end) const {
    Lanes::ForEach(begin * kListTile, end * kListTile, [&](int64_t cell) {
      const auto u = FlowAt<Lanes>(state, force, cells[cell]).velocity;
      const float square = Dot(u, u);
      // A flow that has diverged must still find a bin.
      Count(square < 1 ? std::sqrt(square) : 1.F, histograms + PlaceInTiles(cell, kWords));
    });
  }

  static CUMULO_INLINE void Count(float speed, uint32_t* rows) {
    const auto word = [&](int index) -> uint32_t& { return rows[index * kListTile]; };
    const auto bits = std::bit_cast<uint32_t>(speed);
    uint32_t highest = word(kHighest);
    if (~bits > word(kLowest)) word(kLowest) = ~bits;
    if (bits > highest) {
      const int doublings = ExponentOf(bits) - ExponentOf(highest);
      for (int bin = 1; doublings > 0 && bin < kBins; ++bin) {
        word(doublings < kBinBits ? bin >> doublings : 0) += word(bin);
        word(bin) = 0;
      }
      word(kHighest) = highest = bits;
    }
    ++word(static_cast<int>(speed / BinWidth(highest)));
  }
};

}  // namespace cumulo
