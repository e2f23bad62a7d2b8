#pragma once

#include "worker/kernels/boundary/patch.h"
#include "worker/kernels/lattice/directions.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {

// Values that change in time, which the host works out for a window of steps.
struct SignalView {
  static constexpr int64_t kWindow = 8192;

  const float* values = nullptr;
  int columns = 0;

  // For a step in the window, or the one after it. Column -1 is always 1.
  CUMULO_INLINE float At(int64_t step, int ahead, int column) const {
    return column < 0 ? 1 : values[(step % kWindow + ahead) * columns + column];
  }
};

// How a patch as a whole answers to what went through it.
struct Control {
  enum Kind : int32_t {
    kNone,
    // Gives back whatever mass it has brought beyond `flow` times its signal: a wall's leak, or an
    // inlet's eddies and imbalance.
    kBalance,
    // An inlet that gives way to plane sound waves.
    kAbsorb,
    kPressure,
  };

  Kind kind = kNone;
  int signal = -1;
  // The sum of its links' weights, which is a sixth of its area, and the number of its cells.
  float weight = 0;
  float cells = 0;
  double flow = 0;
  // kAbsorb and kPressure: how quickly it forgets, and the step from which it absorbs.
  float forgetting = 0;
  int64_t absorbs_from = 0;

  // kPressure: the density less one is `base` + `amplitude` times the signal.
  double base = 0;
  double amplitude = 0;
  // A Windkessel, with resistances in density for each unit of mass flow.
  double proximal = 0;
  double distal = 0;
  double compliance = 0;

  constexpr bool is_windkessel() const { return proximal + distal > 0; }
};

// Closes a step's accounts, and sets each patch up for the next.
//
// All pressure boundaries add the pressure of a plane sound wave that carries the net outflow of
// the open patches. That lets sound out, and is zero in an incompressible flow. A Windkessel's
// pressure would crush the lattice's fluid, so only its difference from the mean is applied.
struct ControlPatches {
  int count;
  const Control* controls;
  // The inlets, outlets and far fields.
  const int* open;
  int open_count;
  bool has_windkessel;
  const PatchState* now;
  PatchState* next;
  SignalView signals;
  // Null, or where to add the density that was taken off the Windkessels.
  Total* offset;

  CUMULO_INLINE void Run(int patch, int64_t step) const {
    const Control& control = controls[patch];
    PatchState state = {0, 0, signals.At(step, 1, control.signal), 0, now[patch].memory, 0};
    if (control.kind == Control::kBalance) {
      state.memory += Gain(patch) - control.flow * now[patch].factor;
      state.correction = static_cast<float>(-state.memory) / control.weight;
    } else if (control.kind == Control::kAbsorb) {
      const double swing = Signed(now[patch].density) / kLinkUnits / control.cells - state.memory;
      const bool absorbs = step >= control.absorbs_from;
      state.memory += absorbs ? control.forgetting * swing : swing;
      // The wave runs against the stream.
      const double wave_speed = kSoundSpeed - control.flow * state.factor / (6 * control.weight);
      state.correction = absorbs ? static_cast<float>(-6 * wave_speed * swing) : 0;
    } else if (control.kind == Control::kPressure) {
      SetPressure(patch, step, state);
    }
    next[patch] = state;
  }

  CUMULO_INLINE double Gain(int patch) const {
    return Signed(now[patch].mass_gain) * (1. / kLinkUnits);
  }

  struct Wanted {
    double density;
    // In a Windkessel's compliance, above the pressure behind it.
    double charge;
  };

  // Implicit Euler, so that any compliance is stable.
  CUMULO_INLINE Wanted WantedAt(int patch, int64_t step) const {
    const Control& c = controls[patch];
    const double given = c.base + c.amplitude * signals.At(step, 1, c.signal);
    if (!c.is_windkessel()) return {given, 0};
    const double outflow = -Gain(patch);
    const double charge =
        c.distal * (c.compliance * now[patch].memory + outflow) / (c.distal * c.compliance + 1);
    return {given + charge + c.proximal * outflow, charge};
  }

  CUMULO_INLINE void SetPressure(int patch, int64_t step, PatchState& state) const {
    float net = 0;
    float through_outlets = 0;
    float weights = 0;
    double mean = 0;
    for (int i = 0; i < open_count; ++i) {
      const int other = open[i];
      const Control& c = controls[other];
      // What an absorbing inlet holds back is sound that has left.
      const float held_back = c.kind == Control::kAbsorb ? c.weight * now[other].correction : 0;
      net += static_cast<float>(held_back - Gain(other));
      if (c.kind != Control::kPressure) continue;
      through_outlets -= static_cast<float>(Gain(other));
      weights += c.weight;
      if (has_windkessel) mean += c.weight * WantedAt(other, step).density;
    }
    const Control& control = controls[patch];
    const Wanted wanted = WantedAt(patch, step);
    float speed = net / (6 * weights);
    if (control.forgetting > 0) {
      // Sound that runs from one outlet to another.
      const float own = static_cast<float>(-Gain(patch)) / (6 * control.weight);
      const double swing = own - through_outlets / (6 * weights) - state.memory;
      const bool absorbs = step >= control.absorbs_from;
      state.memory += absorbs ? control.forgetting * swing : swing;
      if (absorbs) speed += static_cast<float>(swing);
    }
    if (has_windkessel) mean /= weights;
    const float sound = speed / (static_cast<float>(kSoundSpeed) + through_outlets / (6 * weights));
    state.lead = static_cast<float>(wanted.density - mean);
    if (control.is_windkessel()) {
      // The flow answers at once to the density, and a large resistance would make that ring.
      const double resistance =
          control.proximal + control.distal / (control.distal * control.compliance + 1);
      state.lead = now[patch].lead + (state.lead - now[patch].lead) /
                                         static_cast<float>(1 + 3 * control.weight * resistance);
    }
    state.correction = state.lead + sound;
    if (!control.is_windkessel()) return;
    state.memory = wanted.charge;
    if (offset != nullptr && patch == open[open_count - 1])
      *offset += static_cast<Total>(llrint(mean * kLinkUnits));
  }
};

}  // namespace cumulo
