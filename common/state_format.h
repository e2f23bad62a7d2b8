#pragma once

#include <cstdint>

namespace cumulo {

enum class Precision : uint8_t { kSingle, kMixed, kDouble };

// The words that hold the density and the momentum. Mixed precision keeps them in FP32.
inline constexpr int kConservedWords = 4;
// A collision model stores the moments up to the second order, up to the third, or all.
inline constexpr int kBaseWords = 10;
inline constexpr int kThirdOrderWords = 17;
inline constexpr int kAllWords = 27;

// How a cell's state is stored.
struct StateFormat {
  int words = kBaseWords;
  Precision precision = Precision::kSingle;

  // The floats or doubles that they take. In mixed precision the later words share one in pairs.
  constexpr int units() const {
    if (precision != Precision::kMixed) return words;
    return kConservedWords + (words - kConservedWords + 1) / 2;
  }
  // Of the number type that arithmetic is in.
  constexpr int number_bytes() const { return precision == Precision::kDouble ? 8 : 4; }
  constexpr int cell_bytes() const { return units() * number_bytes(); }
  // That of a scalar which this flow carries.
  constexpr StateFormat OfScalar() const {
    return {kConservedWords, precision == Precision::kDouble ? precision : Precision::kSingle};
  }
};

}  // namespace cumulo
