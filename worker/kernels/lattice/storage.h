#pragma once

#include "worker/kernels/lattice/bricks.h"
#include "worker/kernels/lattice/halves.h"
#include "worker/kernels/lattice/state.h"

// Loads and stores states. A back end's Lanes move a cell's units; these turn them into words.

namespace cumulo {

// A grid's state on a device.
struct StateView {
  void* data = nullptr;
  StateFormat format;

  constexpr bool is(Precision precision) const { return format.precision == precision; }
};

template <int kWords, bool kMixed>
inline constexpr int kUnitsOf =
    StateFormat{kWords, kMixed ? Precision::kMixed : Precision::kSingle}.units();

// With this factor, FP16 holds cumulants from 2e-9 to 2 with all of its digits.
inline constexpr float kHalfScale = 0x1p15F;

template <int kWords, bool kMixed, class R>
CUMULO_INLINE Values<R, kWords> Decode(const Values<R, kUnitsOf<kWords, kMixed>>& units) {
  auto words = Convert<R, kWords>(units);
  if constexpr (kMixed) {
    Unroll<kWords - kConservedWords>([&](auto i) {
      words[kConservedWords + i] =
          R(1 / kHalfScale) * UnpackHalves(units[kConservedWords + i / 2])[i % 2];
    });
  }
  return words;
}

template <bool kMixed, class R, int kWords>
CUMULO_INLINE Values<R, kUnitsOf<kWords, kMixed>> Encode(const Values<R, kWords>& words) {
  auto units = Convert<R, kUnitsOf<kWords, kMixed>>(words);
  if constexpr (kMixed) {
    const auto even = Convert<R, kWords + 1>(words);
    Unroll<kUnitsOf<kWords, true> - kConservedWords>([&](auto i) {
      const int first = kConservedWords + 2 * i;
      units[kConservedWords + i] =
          PackHalves(R(kHalfScale) * even[first], R(kHalfScale) * even[first + 1]);
    });
  }
  return units;
}

// Returns use(whether the state is mixed, as a type), for a kernel that computes in Lanes::Scalar.
template <class Lanes, class F>
CUMULO_INLINE auto WithMixed(const StateView& state, const F& use) {
  if constexpr (std::is_same_v<typename Lanes::Scalar, float>) {
    if (state.is(Precision::kMixed)) return use(std::true_type{});
  }
  return use(std::false_type{});
}

// For kernels that know the number of words, and compute in the state's precision. `cells` is one
// CellId, or Places.
template <int kWords, class Lanes, class Cells>
CUMULO_INLINE auto LoadState(const StateView& state, Cells cells) {
  return WithMixed<Lanes>(state, [&](auto mixed) {
    constexpr int kUnits = kUnitsOf<kWords, mixed.value>;
    return Decode<kWords, mixed.value>(
        Lanes::template LoadUnits<kUnits>(state.data, kUnits, cells));
  });
}

template <class Lanes, class Cells, class R, int kWords>
CUMULO_INLINE void StoreState(const StateView& state, Cells cells, const Values<R, kWords>& words) {
  WithMixed<Lanes>(state, [&](auto mixed) {
    Lanes::StoreUnits(state.data, kUnitsOf<kWords, mixed.value>, cells, Encode<mixed.value>(words));
  });
}

// The rest is for kernels that compute in FP32, whatever the state's format.

// Returns use(the number of words, as a type).
template <class F>
constexpr auto WithWords(const StateFormat& format, const F& use) {
  if (format.words == kBaseWords) return use(std::integral_constant<int, kBaseWords>{});
  if (format.words == kThirdOrderWords) return use(std::integral_constant<int, kThirdOrderWords>{});
  return use(std::integral_constant<int, kDirections>{});
}

// Returns use(Lanes that compute in the state's precision).
template <class Lanes, class F>
constexpr auto WithPrecision(const StateFormat& format, const F& use) {
  if (format.precision == Precision::kDouble) return use(typename Lanes::Doubles{});
  return use(Lanes{});
}

// The first kCount words of a cell, and zeros for those that its model lacks.
template <int kCount, class Lanes>
CUMULO_INLINE Values<float, kCount> WordsAt(const StateView& state, CellId cell) {
  return WithPrecision<Lanes>(state.format, [&]<class Own>(Own) {
    if constexpr (kCount == kConservedWords) {
      return Convert<float, kCount>(
          Own::template LoadUnits<kCount>(state.data, state.format.units(), cell));
    } else {
      return WithWords(state.format, [&](auto words) {
        return Convert<float, kCount>(LoadState<words.value, Own>(state, cell));
      });
    }
  });
}

// Sets a cell's later words to zero.
template <class Lanes>
CUMULO_INLINE void SetBase(const StateView& state, CellId cell, const Base<float>& base) {
  WithPrecision<Lanes>(state.format, [&]<class Own>(Own) {
    WithWords(state.format, [&](auto words) {
      StoreState<Own>(state, cell, Convert<typename Own::Scalar, words.value>(base));
    });
  });
}

template <class Lanes>
CUMULO_INLINE Flow<float> FlowAt(const StateView& state, const BodyForce& force, CellId cell) {
  return FlowOf(WordsAt<kConservedWords, Lanes>(state, cell), force);
}

// `cells` is Places or a Row.
template <class Lanes, class Cells>
CUMULO_INLINE Conserved<typename Lanes::Real> LoadConserved(const StateView& state, Cells cells) {
  if (!state.is(Precision::kDouble)) {
    return Lanes::template LoadUnits<kConservedWords>(state.data, state.format.units(), cells);
  }
  return Lanes::template Collect<kConservedWords>(
      [&](int lane) { return WordsAt<kConservedWords, Lanes>(state, Lanes::At(cells, lane)); });
}

// Adds to cells whose words were `loaded`, in the state's own precision. It skips id 0.
template <class Lanes, class R>
CUMULO_INLINE void AddConserved(const StateView& state, typename Lanes::Places cells,
                                Conserved<R> loaded, const Conserved<R>& change) {
  const int units = state.format.units();
  if (!state.is(Precision::kDouble)) {
    Unroll<kConservedWords>([&](auto i) { loaded[i] += change[i]; });
    return Lanes::StoreUnits(state.data, units, cells, loaded);
  }
  Lanes::ForEach(0, Lanes::kWidth, [&](int lane) {
    const CellId cell = Lanes::At(cells, lane);
    if (cell == 0) return;
    auto words = Lanes::Doubles::template LoadUnits<kConservedWords>(state.data, units, cell);
    Unroll<kConservedWords>([&](auto i) { words[i] += Lanes::At(change[i], lane); });
    Lanes::Doubles::StoreUnits(state.data, units, cell, words);
  });
}

}  // namespace cumulo
