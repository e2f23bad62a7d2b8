#pragma once

#include <vector>

#include "worker/kernels/boundary/drive.h"
#include "worker/solver/setup.h"
#include "worker/solver/signals.h"

namespace cumulo {

// What the kernels know of each patch as a whole, on the host.
struct PatchTables {
  // By patch.
  std::vector<Patch> patches;
  std::vector<Control> controls;
  std::vector<PatchState> first_states;
  // The inlets, outlets and far fields, with any Windkessels last.
  std::vector<OpenPatch> open;
  float per_outlet_area = 0;
  bool has_windkessel = false;
  // Whether any of them has cells on a finer level than the coarsest.
  bool open_on_finer = false;

  std::vector<Signal> signals;
  std::vector<DrivenTile> driven_tiles;
  std::vector<Wave> waves;
};

// The controls and the states of the coarsest level serve all.
PatchTables MakePatchTables(const Setup& setup, const LevelSetup& level);

// The steps that sound takes to cross the domain, and the step by which a smooth start is over.
double CrossingSteps(const Plan& plan);
int64_t StartedStep(const Plan& plan);

}  // namespace cumulo
