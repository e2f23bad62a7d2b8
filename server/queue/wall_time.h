#pragma once

#include <google/protobuf/timestamp.pb.h>

#include <chrono>
#include <cstdint>

namespace cumulo {

using WallTime = std::chrono::system_clock::time_point;

// Since 1970, as the store keeps times.
inline int64_t Microseconds(WallTime time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

inline double SecondsSince(int64_t microseconds, WallTime now) {
  return 1e-6 * static_cast<double>(Microseconds(now) - microseconds);
}

inline google::protobuf::Timestamp TimestampOf(WallTime time) {
  google::protobuf::Timestamp stamp;
  stamp.set_seconds(Microseconds(time) / 1'000'000);
  stamp.set_nanos(static_cast<int32_t>(Microseconds(time) % 1'000'000 * 1000));
  return stamp;
}

}  // namespace cumulo
