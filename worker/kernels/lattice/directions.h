#pragma once

// The D3Q27 lattice. Direction 9i + 3j + k moves along x, y and z by the speeds of i, j and k,
// where 0 is at rest, 1 is up and 2 is down.

namespace cumulo {

inline constexpr int kDirections = 27;
inline constexpr double kSoundSpeed = 0.57735026918962576;

constexpr int Digit(int direction, int axis) {
  return direction / (axis == 0 ? 9 : axis == 1 ? 3 : 1) % 3;
}

// -1, 0 or 1.
constexpr int Speed(int direction, int axis) {
  return Digit(direction, axis) == 2 ? -1 : Digit(direction, axis);
}

constexpr int DirectionOf(int x, int y, int z) {
  return (x + 3) % 3 * 9 + (y + 3) % 3 * 3 + (z + 3) % 3;
}

// A cell has six faces, in the order of the domain's: the lower and the upper along each axis.
constexpr int DirectionThrough(int face) {
  return (face < 2 ? 9 : face < 4 ? 3 : 1) * (2 - face % 2);
}

constexpr int Opposite(int direction) {
  return DirectionOf(-Speed(direction, 0), -Speed(direction, 1), -Speed(direction, 2));
}

// The direction with its speed along one axis reversed.
constexpr int Mirrored(int direction, int axis) {
  const auto speed = [=](int a) { return (a == axis ? -1 : 1) * Speed(direction, a); };
  return DirectionOf(speed(0), speed(1), speed(2));
}

constexpr double Weight(int direction) {
  double weight = 1;
  for (int axis = 0; axis < 3; ++axis) weight *= Digit(direction, axis) == 0 ? 2. / 3 : 1. / 6;
  return weight;
}

}  // namespace cumulo
