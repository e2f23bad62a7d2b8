#pragma once

#include "worker/kernels/lattice/state.h"

// Between moments and cumulants. The cube's basis takes 1/3 off the second cumulants along the
// axes, and changes no other.

namespace cumulo {

// How often cumulant `part` times moment `whole - part` occurs in moment `whole`. With the
// moments' generating function M = exp(K), that is Leibniz' rule for a derivative of M' = K' M,
// where ' is along the first axis that `whole` has.
constexpr int TimesInMoment(int whole, int part) {
  int times = 1;
  bool differentiated = false;
  for (int axis = 0; axis < 3; ++axis) {
    const int taken = !differentiated && Digit(whole, axis) > 0 ? 1 : 0;
    differentiated |= taken == 1;
    const int n = Digit(whole, axis) - taken;
    const int k = Digit(part, axis) - taken;
    times *= k < 0 || k > n ? 0 : n == 2 && k == 1 ? 2 : 1;
  }
  return times;
}

// The terms of a moment, other than its own cumulant, if only the cumulants from order `lowest` to
// `highest` are not zero. A compiler may not drop a product with zero by itself.
struct MomentTerms {
  int count = 0;
  int part[kDirections] = {};

  constexpr MomentTerms(int whole, int lowest, int highest) {
    for (int place = 1; place < whole; ++place) {
      const int order = OrderOf(place);
      const int rest = OrderOf(whole) - order;
      const bool vanishes = order < lowest || order > highest || rest < lowest ||
                            (lowest == 2 && highest == 2 && rest % 2 == 1);
      if (!vanishes && TimesInMoment(whole, place) > 0) part[count++] = place;
    }
  }
};

// Adds those terms, times kSign, to `sum`.
template <int kWhole, int kLowest, int kHighest, int kSign, class R>
CUMULO_INLINE R AddTerms(R sum, const Cube<R>& cumulants, const Cube<R>& moments) {
  Unroll<MomentTerms(kWhole, kLowest, kHighest).count>([&](auto term) {
    constexpr int kPart = MomentTerms(kWhole, kLowest, kHighest).part[term.value];
    constexpr int kTimes = kSign * TimesInMoment(kWhole, kPart);
    sum = Fma(R(kTimes) * cumulants[kPart], moments[kWhole - kPart], sum);
  });
  return sum;
}

// The moments up to word kWords, of a distribution with this density. They are central if kLowest
// is 2. Words are in rising order, so each needs only earlier ones.
template <int kWords, int kLowest, int kHighest, class R>
CUMULO_INLINE Cube<R> MomentsOf(const R& density, const Cube<R>& cumulants) {
  auto moments = Cube<R>::Zero();
  moments[0] = density;
  Unroll<kWords - 1>([&](auto word) {
    constexpr int kWhole = MomentOf(word.value + 1);
    constexpr bool kOwn = OrderOf(kWhole) >= kLowest && OrderOf(kWhole) <= kHighest;
    // Minus zero is the one that a compiler may drop from a sum.
    const R own = kOwn ? density * cumulants[kWhole] : R(-0.F);
    moments[kWhole] = AddTerms<kWhole, kLowest, kHighest, 1>(own, cumulants, moments);
  });
  return moments;
}

// The cumulants up to word kWords, from raw moments whose first is the density less one.
template <int kWords, class R>
CUMULO_INLINE Cube<R> CumulantsOf(Cube<R> moments) {
  const R inverse = Inverse(R(1) + moments[0]);
  auto cumulants = Cube<R>::Zero();
  Unroll<kWords - 1>([&](auto word) {
    constexpr int kWhole = MomentOf(word.value + 1);
    moments[kWhole] *= inverse;
    cumulants[kWhole] = AddTerms<kWhole, 1, 6, -1>(moments[kWhole], cumulants, moments);
  });
  return cumulants;
}

// Central moments become raw ones along one line, whose even or odd ones may be known zeros.
template <int kAxis, bool kEvenAreZero, bool kOddIsZero, class R>
CUMULO_INLINE void ShiftLine(Cube<R>& h, int a, int b, const R& speed) {
  const R& zeroth = h[OnLine(kAxis, a, b, 0)];
  R& first = h[OnLine(kAxis, a, b, 1)];
  R& second = h[OnLine(kAxis, a, b, 2)];
  if constexpr (kEvenAreZero) {
    second = (speed + speed) * first;
  } else if constexpr (kOddIsZero) {
    first = speed * zeroth;
    second = Fma(speed, first, second);
  } else {
    const R central = first;
    first = Fma(speed, zeroth, central);
    second = Fma(speed, central + first, second);
  }
}

// The raw moments of a state that has these central ones. kEven says that the odd ones are zero.
template <bool kEven, class R, int kWords>
CUMULO_INLINE Cube<R> AboutRest(Cube<R> h, const Values<R, kWords>& state) {
  const Vector<R> u = MeanOf(state);
  Unroll<3, 3>([&](auto i, auto j) {
    constexpr int kOrder = i.value + j.value;
    ShiftLine<2, kEven && kOrder % 2 == 1, kEven ? kOrder % 2 == 0 : kOrder == 0>(h, i, j, u[2]);
  });
  Unroll<3, 3>([&](auto k, auto i) {
    ShiftLine<1, kEven && k.value == 0 && i.value == 1,
              k.value == 0 && (kEven ? i.value != 1 : i.value == 0)>(h, i, k, u[1]);
  });
  Unroll<3, 3>(
      [&](auto k, auto j) { ShiftLine<0, false, k.value == 0 && j.value == 0>(h, j, k, u[0]); });
  Unroll<kConservedWords>([&](auto word) { h[kMomentOf<word.value>] = state[word]; });
  return h;
}

// The 27 raw moments of a state whose cumulants above the second are zero.
template <class R>
CUMULO_INLINE Cube<R> Expand(const Base<R>& s) {
  return AboutRest<true>(MomentsOf<kDirections, 2, 2>(R(1) + s[kDensity], InCube(s)), s);
}

// For a model whose later words are cumulants.
template <int kCount>
struct StoredCumulants {
  static constexpr int kWords = kCount;

  // Turns the raw moments of MomentOf into the state.
  template <class R>
  static CUMULO_INLINE Values<R, kWords> FromRaw(const Values<R, kWords>& raw) {
    return WithConserved(Keep<kWords>(CumulantsOf<kWords>(InCube(raw))), raw);
  }

  template <class R>
  static CUMULO_INLINE Values<R, kWords> ToRaw(const Values<R, kWords>& s) {
    Values<R, kWords> cumulants = s;
    Unroll<3>([&](auto axis) { cumulants[kMomentum + axis] = MeanOf(s)[axis]; });
    return WithConserved(
        Keep<kWords>(MomentsOf<kWords, 1, 6>(R(1) + s[kDensity], InCube(cumulants))), s);
  }

 private:
  template <class R>
  static CUMULO_INLINE Values<R, kWords> WithConserved(Values<R, kWords> words,
                                                       const Values<R, kWords>& from) {
    Unroll<kConservedWords>([&](auto word) { words[word] = from[word]; });
    return words;
  }
};

}  // namespace cumulo
