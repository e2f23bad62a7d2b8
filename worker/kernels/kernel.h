#pragma once

#include <variant>

#include "worker/kernels/boundary/absorb.h"
#include "worker/kernels/boundary/apply.h"
#include "worker/kernels/boundary/bounce_walls.h"
#include "worker/kernels/boundary/drive.h"
#include "worker/kernels/boundary/gather.h"
#include "worker/kernels/collision/gradients.h"
#include "worker/kernels/forcing/accelerate.h"
#include "worker/kernels/forcing/zones.h"
#include "worker/kernels/measure/copy_state.h"
#include "worker/kernels/measure/fields.h"
#include "worker/kernels/measure/layers.h"
#include "worker/kernels/measure/means.h"
#include "worker/kernels/measure/monitors.h"
#include "worker/kernels/measure/probes.h"
#include "worker/kernels/measure/quantities.h"
#include "worker/kernels/measure/roughness.h"
#include "worker/kernels/measure/sections.h"
#include "worker/kernels/measure/wall_sites.h"
#include "worker/kernels/particles/move.h"
#include "worker/kernels/particles/release.h"
#include "worker/kernels/scalar/balance.h"
#include "worker/kernels/scalar/conduct.h"
#include "worker/kernels/scalar/exchange.h"
#include "worker/kernels/scalar/feed.h"
#include "worker/kernels/scalar/fill.h"
#include "worker/kernels/scalar/links.h"
#include "worker/kernels/scalar/measure.h"
#include "worker/kernels/seam/fill_cells.h"
#include "worker/kernels/seam/mass.h"
#include "worker/kernels/start/pressure.h"
#include "worker/kernels/start/stress.h"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// Everything that a device can run. A kernel is a struct of arguments with
//   kName    the label of its timer, its NVTX range and its errors;
//   items    how much work there is, and kGrain, the least that is worth handing out;
//   bytes    the least that it moves through memory;
//   Run<Lanes>(begin, end), which does some items. Lanes is a warp or a SIMD vector of floats:
//            see cuda/warp_lanes.cuh and cpu/simd_lanes.h.
//   kStartsEarly, if it calls Lanes::AwaitEarlierLaunches.
// The sweep and the two kernels of the cut links are compiled for each precision, and the sweep
// alone has a loop of its own for each back end. The rest read any state through lattice/storage.h.
struct Kernel
    : std::variant<Sweep, SweepScalar, GatherScalar, ApplyScalar, ExchangeAtSurfaces, FeedScalar,
                   Conduct, SumSolid, FillScalar, LimitAtSeams, WriteScalar, SumScalar,
                   SumScalarSections, SumContacts, GatherLinks, ApplyLinks, BounceWalls,
                   DriveInlets, AbsorbWaves, SumMonitors, SampleProbes, ReadFlow, WriteFlow,
                   CopyState, SetClock, ReadQuantity, AddToMeans, AddToHistograms, MapCells,
                   MarkCells, FindAcceleration, AddStress, PosePressure, TurnSearch, ApplyLaplacian,
                   UpdateResidual, SumSections, SumPoints, SumLayers, SumWallSites, FindGradients,
                   SumRoughness, Accelerate, AddStartAcceleration, ControlFlow, PushZones,
                   DriveVehicles, FillCells, WeighLevels, ReturnMass, SettleBooks, ReturnScalar,
                   ReleaseParticles, MoveParticles> {
  using variant::variant;

  template <class F>
  decltype(auto) Visit(const F& visitor) const {
    return std::visit(visitor, static_cast<const variant&>(*this));
  }
  const char* name() const {
    return Visit([](const auto& kernel) { return kernel.kName; });
  }
  int64_t bytes() const {
    return Visit([](const auto& kernel) { return kernel.bytes; });
  }
  int64_t items() const {
    return Visit([](const auto& kernel) { return kernel.items; });
  }
};

}  // namespace cumulo
