#pragma once

#include "worker/kernels/cuda/warp_lanes.cuh"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// The sweep of one run by one block, with a thread for each cell of a brick and its rim. It streams
// along x by warp shuffle, along y through shared memory, and along z in registers.
template <class Model>
class CudaSweep {
 public:
  static constexpr int kColumns = kCudaBrick.width + 2;
  static constexpr int kHeight = kCudaBrick.height;
  static constexpr int kThreads = kColumns * (kHeight + 2);
  static_assert(kColumns == WarpLanes::kWidth);

  // For each thread of the inner rows, the nine populations that come up to it, and the nine that
  // come down.
  struct Mailbox {
    float4 eight[2][2][kHeight * kColumns];
    float ninth[2][kHeight * kColumns];
  };

  struct Shared {
    // Planes take turns, so that one barrier a plane is enough.
    Mailbox mailboxes[2];
    int slots[(Run::kMaxDepth + 2) * Run::kSlotsInPlane];
    uint32_t fluid[Run::kMaxDepth * kHeight];
    Vector<float> kick;
  };

  CUMULO_INLINE explicit CudaSweep(const Sweep& sweep)
      : sweep_(sweep),
        run_(sweep.bricks.runs[blockIdx.x]),
        slots_(sweep.bricks.slots + size_t{blockIdx.x} * sweep.bricks.slots_a_run),
        x_(static_cast<int>(threadIdx.x % kColumns) - 1),
        y_(static_cast<int>(threadIdx.x / kColumns) - 1) {
    const RimPlace column = FindInRim(x_, run_.width, run_.lower_width);
    const RimPlace row = FindInRim(y_, run_.height, run_.lower_height);
    neighbour_ = 3 * row.brick + column.brick;
    place_ = row.place * WarpLanes::kShape.width + column.place;
  }

  CUMULO_INLINE void SweepPlane(Mailbox& mailbox) const {
    const int slot = slots_[Run::kSlotsInPlane + neighbour_];
    const uint32_t fluid = inner_row() ? sweep_.bricks.fluid[slot * kHeight + y_] : 0;
    Begin();
    const Vector<float> kick = sweep_.force.Kick(sweep_.clock);
    Cube<float> h = Model::Collide(Load(slot), sweep_.relaxation);
    StreamInPlane(h, mailbox);
    if (neighbour_ == Run::kOwnSlot && (fluid >> x_ & 1)) Store(slot, h, kick);
    End();
  }

  CUMULO_INLINE void SweepRun(Shared& shared) const {
    const int first = slots_[neighbour_];
    Begin();
    State<Model, float> next = Load(first);
    ShareTables(shared);
    const int* slot = shared.slots + neighbour_;
    const uint32_t own_bit = neighbour_ == Run::kOwnSlot ? 1U << x_ : 0;
    float resting[9] = {};
    float rising[2][9] = {};

    const auto plane = [&](int z, auto parity) {
      Cube<float> h;
      {
        const State<Model, float> state = next;
        if (z < run_.depth) next = Load(slot[(z + 2) * Run::kSlotsInPlane]);
        h = Model::Collide(state, sweep_.relaxation);
      }
      StreamInPlane(h, shared.mailboxes[parity]);
      if (!inner_row()) return;
      Unroll<3, 3>([&](auto i, auto j) {
        March<2>(h, i, j, resting[3 * i + j], rising[parity][3 * i + j]);
      });
      if (z >= 1 && (shared.fluid[(z - 1) * kHeight + y_] & own_bit)) {
        Store(slot[z * Run::kSlotsInPlane], h, shared.kick);
      }
    };
    for (int z = -1; z <= run_.depth; z += 2) {
      plane(z, std::integral_constant<int, 0>{});
      if (z == run_.depth) break;
      plane(z + 1, std::integral_constant<int, 1>{});
    }
    End();
  }

 private:
  // The launch before has itself waited for all earlier ones by the time that this one starts.
  CUMULO_INLINE void Begin() const {
    if (!sweep_.beside_previous) WaitForEarlierLaunch();
    AllowNextLaunch();
  }
  // The next launch waits for this one alone, so this must not end before the one beside it.
  CUMULO_INLINE void End() const {
    if (blockIdx.x == 0) WaitForEarlierLaunch();
  }

  CUMULO_INLINE bool inner_row() const { return y_ >= 0 && y_ < kHeight; }

  CUMULO_INLINE State<Model, float> Load(int slot) const {
    return WarpLanes::LoadAt<Model>(sweep_.in, slot, place_);
  }

  CUMULO_INLINE void Store(int slot, const Cube<float>& h, const Vector<float>& kick) const {
    WarpLanes::StoreAt<Model>(sweep_.out, slot, place_, Settle<Model>(Keep<Model>(h), kick));
  }

  CUMULO_INLINE void ShareTables(Shared& shared) const {
    for (int i = threadIdx.x; i < (run_.depth + 2) * Run::kSlotsInPlane; i += kThreads) {
      shared.slots[i] = slots_[i];
    }
    for (int i = threadIdx.x; i < run_.depth * kHeight; i += kThreads) {
      const int slot = slots_[(i / kHeight + 1) * Run::kSlotsInPlane + Run::kOwnSlot];
      shared.fluid[i] = sweep_.bricks.fluid[slot * kHeight + i % kHeight];
    }
    if (threadIdx.x == 0) shared.kick = sweep_.force.Kick(sweep_.clock);
    __syncthreads();
  }

  // Afterwards only the inner rows hold anything of use.
  CUMULO_INLINE void StreamInPlane(Cube<float>& h, Mailbox& mailbox) const {
    Unroll<3, 3>([&](auto k, auto j) {
      Split<0>(h, j, k);
      h[At(1, j, k)] = __shfl_up_sync(~0U, h[At(1, j, k)], 1);
      h[At(2, j, k)] = __shfl_down_sync(~0U, h[At(2, j, k)], 1);
      Merge<0>(h, j, k);
    });
    Split<1>(h);
    const int own = threadIdx.x - kColumns;
    if (y_ < kHeight - 1) Send<0>(h, mailbox, own + kColumns);
    if (y_ > 0) Send<1>(h, mailbox, own - kColumns);
    __syncthreads();
    if (!inner_row()) return;
    Receive<0>(h, mailbox, own);
    Receive<1>(h, mailbox, own);
    Merge<1>(h);
  }

  template <int kWay>
  static CUMULO_INLINE float& Moving(Cube<float>& h, int line) {
    return h[At(line / 3, kWay + 1, line % 3)];
  }

  template <int kWay>
  static CUMULO_INLINE void Send(Cube<float>& h, Mailbox& mailbox, int at) {
    Unroll<2>([&](auto half) {
      const auto line = [&](int i) { return Moving<kWay>(h, 4 * half + i); };
      mailbox.eight[kWay][half][at] = {line(0), line(1), line(2), line(3)};
    });
    mailbox.ninth[kWay][at] = Moving<kWay>(h, 8);
  }

  template <int kWay>
  static CUMULO_INLINE void Receive(Cube<float>& h, const Mailbox& mailbox, int at) {
    Unroll<2>([&](auto half) {
      const float4 four = mailbox.eight[kWay][half][at];
      const float lines[] = {four.x, four.y, four.z, four.w};
      Unroll<4>([&](auto i) { Moving<kWay>(h, 4 * half + i) = lines[i]; });
    });
    Moving<kWay>(h, 8) = mailbox.ninth[kWay][at];
  }

  const Sweep& sweep_;
  const Run run_;
  const int* const slots_;
  const int x_, y_;
  // Which of the nine bricks about the run holds this thread's cell, and where.
  int neighbour_, place_;
};

}  // namespace cumulo
