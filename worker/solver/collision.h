#pragma once

#include "worker/kernels/buffer.h"
#include "worker/kernels/collision/gradients.h"
#include "worker/solver/setup.h"

namespace cumulo {

// A plan's collision and turbulence model on a device.
class Collision {
 public:
  Collision(Device& device, const Setup& setup);

  const Relaxation& relaxation() const { return relaxation_; }
  // What it adds to the bytes that a sweep moves.
  int64_t bytes() const {
    return static_cast<int64_t>(eddy_viscosity_.bytes() + advection_.bytes());
  }

  // Works out the Gradients of a state, if the models need any. They must be those of the state
  // that the next step starts from.
  void Refresh(const BrickView& bricks, const StateView& state, const BodyForce& force) const;

 private:
  Device& device_;
  int64_t rows_;
  Relaxation relaxation_;
  Buffer<OpenFaces> open_;
  Buffer<float> eddy_viscosity_;
  Buffer<float> advection_;
};

}  // namespace cumulo
