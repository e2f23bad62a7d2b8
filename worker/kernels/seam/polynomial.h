#pragma once

#include "worker/kernels/collision/eddy_viscosity.h"
#include "worker/kernels/lattice/state.h"

namespace cumulo {

// Polynomials about a cube of eight cells, whose corners are half a cell from its middle. In a 2D
// case there are four corners. A corner's number has a bit for each axis, and a term's number has
// one for each of the coordinates whose product it goes with.

// A corner's share in each term of the trilinear polynomial.
CUMULO_INLINE Values<float, 8> CornerWeights(int corner, int corners) {
  Values<float, 8> weights;
  weights[0] = corners == 4 ? 0.25F : 0.125F;
  Unroll<3>([&](auto axis) {
    const float slope = axis == 2 && corners == 4 ? 0 : (corner >> axis & 1) != 0 ? 2 : -2;
    Unroll<1 << axis.value>(
        [&](auto term) { weights[(1 << axis) + term] = slope * weights[term]; });
  });
  return weights;
}

// It also gives the derivatives.
template <class R>
CUMULO_INLINE R Trilinear(const Values<R, 8>& c, const Vector<R>& x, Vector<R>& along) {
  Values<R, 4> plane;
  Unroll<4>([&](auto term) { plane[term] = Fma(c[4 + term], x[2], c[term]); });
  along[0] = Fma(plane[3], x[1], plane[1]);
  along[1] = Fma(plane[3], x[0], plane[2]);
  along[2] = Fma(Fma(c[7], x[0], c[6]), x[1], Fma(c[5], x[0], c[4]));
  return Fma(along[0], x[0], Fma(plane[2], x[1], plane[0]));
}

// With the coefficients of the coordinates' squares, in terms that vanish at the corners.
template <class R>
CUMULO_INLINE R Quadratic(const Values<R, 8>& c, const Vector<R>& bend, const Vector<R>& x,
                          Vector<R>& along) {
  Vector<R> bulge;
  Unroll<3>([&](auto axis) { bulge[axis] = Fma(x[axis], x[axis], R(-0.25)); });
  const R value = Trilinear(c, x, along) + Dot(bend, bulge);
  Unroll<3>([&](auto axis) { along[axis] = Fma(bend[axis], x[axis] + x[axis], along[axis]); });
  return value;
}

// The velocity is quadratic: it meets the corners' values, and their strains give it its curvature
// (Schoenherr et al. 2011).
template <class R>
class FlowPolynomial {
 public:
  CUMULO_INLINE explicit FlowPolynomial(int corners) : corners_(corners) {}

  // `strain` has no trace.
  CUMULO_INLINE void Add(int corner, const Flow<R>& flow, const Symmetric<R>& strain) {
    const Values<float, 8> weights = CornerWeights(corner, corners_);
    Unroll<8>([&](auto term) {
      density_[term] = Fma(R(weights[term]), flow.excess_density, density_[term]);
      Unroll<3>([&](auto i) {
        velocity_[i][term] = Fma(R(weights[term]), flow.velocity[i], velocity_[i][term]);
      });
    });
    Unroll<3, 3>([&](auto i, auto axis) {
      const R& entry = strain[i.value == axis.value ? i : 2 + i + axis];
      bend_[i][axis] = Fma(R(weights[1 << axis]), entry, bend_[i][axis]);
    });
  }

  // Call it after the last corner. Unless it is `curved`, the velocity is trilinear.
  CUMULO_INLINE void Close(bool curved) {
    Unroll<3>([&](auto i) {
      R twists(0);
      Unroll<2>([&](auto other) {
        const int axis = (i + 1 + other) % 3;
        const R& twist = velocity_[axis][(1 << i) + (1 << axis)];
        bend_[i][axis] = Fma(R(-0.5), twist, bend_[i][axis]);
        twists += twist;
      });
      bend_[i][i] = R(0.25) * Fma(R(3), bend_[i][i], twists);
    });
    Unroll<3, 3>([&](auto i, auto axis) { bend_[i][axis] *= R(curved ? 1.F : 0.F); });
    // The pressure's Poisson equation gives the sum of its curvatures.
    Unroll<3, 3>([&](auto i, auto j) {
      laplacian_ = Fma(R(-3) * velocity_[i][1 << j], velocity_[j][1 << i], laplacian_);
    });
  }

  // It also gives the velocity's derivatives there.
  CUMULO_INLINE Flow<R> At(const Vector<R>& x, Slopes<R>& slopes) const {
    Vector<R> bulge;
    Unroll<3>([&](auto axis) { bulge[axis] = Fma(x[axis], x[axis], R(-0.25)); });
    Flow<R> flow;
    Unroll<3>([&](auto i) {
      Vector<R> along;
      flow.velocity[i] = Quadratic(velocity_[i], bend_[i], x, along);
      Unroll<3>([&](auto axis) { slopes[axis][i] = along[axis]; });
    });
    // Within the cube, a target is equally far from the middle along each axis, so that sum is all
    // that matters.
    const R outside = AtLeast(AtLeast(bulge[0], bulge[1]), bulge[2]);
    Vector<R> unused;
    flow.excess_density = Trilinear(density_, x, unused) +
                          Select(outside > R(0), R(0), R(0.5) * laplacian_ * bulge[0]);
    return flow;
  }

 private:
  using Terms = Values<R, 8>;

  int corners_;
  Terms density_ = Terms::Zero();
  Vector<Terms> velocity_ = {Terms::Zero(), Terms::Zero(), Terms::Zero()};
  // By component and axis, the coefficient of the coordinate's square.
  Slopes<R> bend_ = {Vector<R>::Zero(), Vector<R>::Zero(), Vector<R>::Zero()};
  R laplacian_ = R(0);
};

}  // namespace cumulo
