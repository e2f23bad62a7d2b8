#pragma once

#include <vector>

#include "cumulo/v1/particles.pb.h"
#include "worker/grid/surfaces.h"
#include "worker/kernels/particles/particle.h"
#include "worker/output/host_array.h"

namespace cumulo {

// A particle as the results have it: in SI units and, if it has ended, as it was then.
struct ParticleRecord {
  Vec3 point;
  double release_time, age;
  Vector<float> velocity;
  Fate fate;
  uint16_t patch;
};

// A group's particles, in the order of their release.
using Census = HostArray<ParticleRecord>;

// `surfaces` are by patch.
v1::ParticleSummary SummarizeCensus(const Census& census, const std::vector<Surface>& surfaces);

}  // namespace cumulo
