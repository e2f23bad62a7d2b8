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

  // kPressure: how quickly it takes a net outflow for what the seams between levels add or lose.
  float settling = 0;

  // kPressure: the density less one is `base` + `amplitude` times the signal.
  double base = 0;
  double amplitude = 0;
  // A Windkessel, with resistances in density for each unit of mass flow.
  double proximal = 0;
  double distal = 0;
  double compliance = 0;

  constexpr bool is_windkessel() const { return proximal + distal > 0; }
};

// An inlet, an outlet or a far field.
struct OpenPatch {
  int patch;
  bool sets_pressure;
  // Its weight if it is kAbsorb, else 0.
  float absorbing_weight;
};

// Closes the accounts of a step of the coarsest level, and sets each patch up for the next.
//
// All pressure boundaries add the pressure of a plane sound wave that carries the net outflow of
// the open patches. That lets sound out, and is zero in an incompressible flow. A Windkessel's
// pressure would crush the lattice's fluid, so only its difference from the mean is applied.
struct ControlPatches {
  int count;
  const Control* controls;

  const OpenPatch* open;
  int open_count;
  // One over the area of those that set a pressure.
  float per_outlet_area;
  bool has_windkessel;
  // The share of an open patch's last answer to sound that stays. Finer levels feel each answer for
  // several steps, and would make it swing.
  float inertia;
  const PatchState* now;
  PatchState* next;
  SignalView signals;
  // Null, or where to add the density that was taken off the Windkessels.
  Total* offset;

  // `await` is called once the patch's constants are loaded.
  template <class F>
  CUMULO_INLINE void Run(int patch, const Clock& clock, const F& await) const {
    const Control control = controls[patch];
    await();
    const int64_t step = clock.step();
    const PatchState old = now[patch];
    PatchState state = {0, 0, signals.At(step, 1, control.signal), 0, old.memory, 0, 0};
    if (control.kind == Control::kBalance) {
      state.memory += Gain(old) - control.flow * old.factor;
      state.correction = -static_cast<float>(state.memory) * Inverse(control.weight);
    } else if (control.kind == Control::kAbsorb) {
      const double swing = Signed(old.density) * Inverse(kLinkUnits * control.cells) - state.memory;
      const bool absorbs = step >= control.absorbs_from;
      state.memory += absorbs ? control.forgetting * swing : swing;
      // The wave runs against the stream.
      const double wave_speed =
          kSoundSpeed - control.flow * state.factor * Inverse(6 * control.weight);
      state.correction = absorbs ? static_cast<float>(-6 * wave_speed * swing) : 0;
      state.correction += inertia * (old.correction - state.correction);
    } else if (control.kind == Control::kPressure) {
      SetPressure(control, old, step, state);
      state.correction += inertia * (old.correction - old.lead - state.correction);
      if (has_windkessel) LevelWindkessels(patch, step, state);
      state.correction += state.lead;
    }
    next[patch] = state;
  }

  static CUMULO_INLINE double Gain(const PatchState& state) {
    return Signed(state.mass_gain) * (1. / kLinkUnits);
  }

  CUMULO_INLINE void SetPressure(const Control& control, const PatchState& old, int64_t step,
                                 PatchState& state) const {
    float net = 0;
    float through_outlets = 0;
    for (int i = 0; i < open_count; ++i) {
      const OpenPatch other = open[i];
      const auto gain = static_cast<float>(Gain(now[other.patch]));
      // What an absorbing inlet holds back is sound that has left.
      net += other.absorbing_weight * now[other.patch].correction - gain;
      if (other.sets_pressure) through_outlets -= gain;
    }
    const float mean_speed = through_outlets * per_outlet_area;
    state.stray = old.stray + control.settling * (net * per_outlet_area - old.stray);
    float speed = net * per_outlet_area - state.stray;
    if (control.forgetting > 0) {
      // Sound that runs from one outlet to another.
      const double swing = -Gain(old) * Inverse(6 * control.weight) - mean_speed - state.memory;
      const bool absorbs = step >= control.absorbs_from;
      state.memory += absorbs ? control.forgetting * swing : swing;
      if (absorbs) speed += static_cast<float>(swing);
    }
    state.correction = speed * Inverse(static_cast<float>(kSoundSpeed) + mean_speed);
    state.lead = static_cast<float>(control.base + control.amplitude * state.factor);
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
    const double outflow = -Gain(now[patch]);
    const double charge =
        c.distal * (c.compliance * now[patch].memory + outflow) / (c.distal * c.compliance + 1);
    return {given + charge + c.proximal * outflow, charge};
  }

  CUMULO_INLINE void LevelWindkessels(int patch, int64_t step, PatchState& state) const {
    double mean = 0;
    double weights = 0;
    for (int i = 0; i < open_count; ++i) {
      if (!open[i].sets_pressure) continue;
      const double weight = controls[open[i].patch].weight;
      mean += weight * WantedAt(open[i].patch, step).density;
      weights += weight;
    }
    mean /= weights;
    const Control& control = controls[patch];
    const Wanted wanted = WantedAt(patch, step);
    // The flow answers at once to the density, and a large resistance would make that ring.
    const double resistance =
        control.proximal + control.distal / (control.distal * control.compliance + 1);
    const float before = now[patch].lead;
    state.lead = before + static_cast<float>((wanted.density - mean - before) /
                                             (1 + 3 * control.weight * resistance));
    state.memory = wanted.charge;
    if (offset != nullptr && patch == open[open_count - 1].patch)
      *offset += static_cast<Total>(llrint(mean * kLinkUnits));
  }
};

}  // namespace cumulo
