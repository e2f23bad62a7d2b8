#pragma once

#include <array>

#include "common/vec3.h"

namespace cumulo::oracle {

// Entry a + 3 b + 9 c is the population with velocity (a - 1, b - 1, c - 1), or the moment or
// cumulant of order (a, b, c).
using Values = std::array<double, 27>;
using Matrix = std::array<std::array<double, 3>, 3>;

inline constexpr Int3 kStrides = {1, 3, 9};

constexpr Int3 Digits(int entry) { return {entry % 3, entry / 3 % 3, entry / 9}; }
constexpr int Order(int entry) { return Digits(entry)[0] + Digits(entry)[1] + Digits(entry)[2]; }
inline Vec3 LatticeVelocity(int entry) { return Vec3::From(Digits(entry)) - Vec3{1, 1, 1}; }

double Density(const Values& f);
Vec3 Velocity(const Values& f);

// Between populations and their moments about a velocity.
Values MomentsAbout(const Values& f, const Vec3& u);
Values ToPopulations(const Values& k, const Vec3& u);

// The central moments, over the density, of a distribution with these cumulants from the second on.
Values Exponential(const Values& cumulants);
// The reverse.
Values Logarithm(const Values& central);

Values Equilibrium(double density, const Vec3& u);

}  // namespace cumulo::oracle
