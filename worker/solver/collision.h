#pragma once

#include "worker/kernels/buffer.h"
#include "worker/kernels/collision/gradients.h"
#include "worker/solver/setup.h"

namespace cumulo {

// A plan's collision and turbulence model on a device.
class Collision {
 public:
  Collision(Device& device, const LevelSetup& setup);

  const Relaxation& relaxation() const { return relaxation_; }
  // What it adds to the bytes that a sweep moves.
  int64_t bytes() const {
    return static_cast<int64_t>(eddy_viscosity_.bytes() + advection_.bytes());
  }

  // The steps in which the words of an order from 3 to 6 relax, with no eddy viscosity.
  double RelaxationTime(int order) const;

  // Works out the Gradients for the state that a step starts from, if the models need any. The eddy
  // viscosity lasts two steps, in which the flow moves about a tenth of a cell.
  void Refresh(const BrickView& bricks, const StateView& state, const BodyForce& force,
               int64_t step) const;
  // By cell id. So it is a part of the state, if the model keeps it.
  std::span<std::byte> eddy_viscosity() const { return eddy_viscosity_.memory(); }

 private:
  Device& device_;
  int64_t rows_;
  bool fourth_order_;
  Relaxation relaxation_;
  Buffer<OpenFaces> open_;
  Buffer<float> eddy_viscosity_;
  Buffer<float> advection_;
};

}  // namespace cumulo
