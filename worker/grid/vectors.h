#pragma once

#include "common/vec3.h"
#include "worker/kernels/number.h"

// Between the host's vectors and the kernels'.

namespace cumulo {

template <class R>
Vector<R> ToVector(const Vec3& v) {
  return {static_cast<R>(v.x), static_cast<R>(v.y), static_cast<R>(v.z)};
}

template <class R>
Vec3 ToVec3(const Vector<R>& v) {
  return {v[0], v[1], v[2]};
}

}  // namespace cumulo
