#pragma once

#include "worker/kernels/boundary/wall_law.h"
#include "worker/kernels/measure/tally.h"

// A patch is a face, a body, a part of one, or an opening. All numbers are in lattice units.

namespace cumulo {

// Fixed-point units in a mass or a momentum of 1.
inline constexpr float kLinkUnits = 0x1p38F;

// What is the same for all links of a patch.
struct Patch {
  // The patch whose PatchState it shares: its body's, if it is a part.
  int account = 0;
  // Whether the state's density is summed.
  bool senses_density = false;
  WallLaw law;
  // Open boundaries: the share of the viscous stress that they pass on. The rest is damped.
  float viscous_share = 0;
  // Outlets and openings: the outward normal, and 1 if flow is not meant to enter.
  Vector<float> normal = {};
  float backflow_guard = 0;
  // Outlets: one over the cells' distance from the face, or a half for a far field; and for a far
  // field, the density of a wave over its speed.
  float inverse_distance = 0;
  float impedance = 0;
};

// What a patch takes into a step, and gathers in it. ControlPatches makes the next step's.
struct PatchState {
  // The mass that the fluid gains, and the sum of the cells' densities less one.
  Total mass_gain;
  Total density;
  // The factor on the surface's velocity.
  float factor;
  // A pressure boundary's density less one; elsewhere, a density that the links add.
  float correction;
  // What the patch's Control remembers.
  double memory;
  // The part of a pressure boundary's correction that is not sound.
  float lead;
  // The net outflow's slow mean, as a speed.
  float stray;
};

}  // namespace cumulo
