#pragma once

#include "worker/kernels/cuda/warp_lanes.cuh"
#include "worker/kernels/sweep/sweep.h"

namespace cumulo {

// The sweep of one run by one block, with a thread for each cell of a brick and its rim. It streams
// along x by warp shuffle, along y through shared memory, and along z in registers.
template <class Kind, int kBlocks = SweepsPerMultiprocessor(Kind::kFormat, Kind::kPlain)>
class CudaSweep {
  using Model = typename Kind::Model;
  using R = typename Kind::Scalar;
  using Lanes = WarpLanes<R>;

 public:
  static constexpr int kColumns = Lanes::kRow + 2;
  static constexpr int kHeight = Lanes::kHeight;
  static constexpr int kThreads = kColumns * (kHeight + 2);
  static_assert(kColumns == Lanes::kWidth);

  // For each thread of the inner rows, the nine populations that come up to it, and the nine that
  // come down.
  struct Mailbox {
    static constexpr int kInPacket = 16 / sizeof(R);
    struct alignas(16) Packet : Values<R, kInPacket> {};

    Packet eight[2][8 / kInPacket][kHeight * kColumns];
    R ninth[2][kHeight * kColumns];
  };

  struct Shared {
    // Planes take turns, so that one barrier a plane is enough.
    Mailbox mailboxes[2];
    int slots[(Run::kMaxDepth + 2) * Run::kSlotsInPlane];
    // By row, from two empty planes before the run on.
    uint32_t fluid[(Run::kMaxDepth + 2) * kHeight];
    CutWord cut[Kind::kMixed ? (Run::kMaxDepth + 2) * kHeight : 1];
    Vector<float> kick;
  };

  CUMULO_INLINE explicit CudaSweep(const Sweep& sweep)
      : sweep_(sweep),
        run_(sweep.bricks.runs[blockIdx.x]),
        slots_(sweep.bricks.slots + size_t{blockIdx.x} * sweep.bricks.slots_a_run),
        x_(static_cast<int>(threadIdx.x % kColumns) - 1),
        y_(__shfl_sync(~0U, static_cast<int>(threadIdx.x / kColumns) - 1, 0)) {
    const RimPlace column = FindInRim(x_, run_.width, run_.lower_width);
    const RimPlace row = FindInRim(y_, run_.height, run_.lower_height);
    neighbour_ = 3 * row.brick + column.brick;
    place_ = row.place * Lanes::kRow + column.place;
  }

  CUMULO_INLINE void SweepPlane(Mailbox& mailbox) const {
    const int slot = slots_[Run::kSlotsInPlane + neighbour_];
    const uint32_t fluid = inner_row() ? sweep_.bricks.fluid[slot * kHeight + y_] : 0;
    Begin();
    const Vector<float> kick = KickOf<Kind>(sweep_);
    Cube<R> h = CollideCell(Load(slot));
    StreamAlongX(h);
    if (y_ < kHeight - 1) Send<0>(h, mailbox);
    if (y_ > 0) Send<1>(h, mailbox);
    __syncthreads();
    if (neighbour_ == Run::kOwnSlot && (fluid >> x_ & 1)) {
      Receive(h, mailbox);
      Store(slot, Undoubled<2>(h), kick, CutIn(slot, y_));
    }
    End();
  }

  CUMULO_INLINE void SweepRun(Shared& shared) const {
    const int first = slots_[neighbour_];
    Begin();
    const Cell cell = Load(first);
    ShareTables(shared);
    if (inner_row()) {
      MarchInnerRow(shared, cell);
    } else {
      EachPlane(shared, cell, [&](Cube<R>& h, int /*z*/, auto parity) {
        if (y_ < 0) {
          Send<0>(h, shared.mailboxes[parity]);
        } else {
          Send<1>(h, shared.mailboxes[parity]);
        }
        Barrier();
      });
    }
    End();
  }

 private:
  struct Cell {
    Values<R, Kind::kUnits> units;
    Gradients<R> gradients;
    // Of a scalar: the flow's state if that has the usual format, or else where to find it.
    Base<R> flow;
    CellId id;
    R limited;
  };

  // Whether the registers can hold the next plane's cell during a collision.
  static constexpr bool kLoadsEarly =
      std::is_same_v<R, float> && (Model::kWords <= kBaseWords || kBlocks == 1);
  // Whether it asks the L2 cache for the plane after that. It slows all but the slowest arithmetic.
  static constexpr bool kPrefetches = std::is_same_v<R, double>;

  // The rim's rows and the inner ones reach it in loops of their own.
  static CUMULO_INLINE void Barrier() { __barrier_sync(0); }

  // Calls finish(the cell's cube, split along y; z; z's parity as a type) for each plane.
  template <class F>
  CUMULO_INLINE void EachPlane(const Shared& shared, Cell next, const F& finish) const {
    const int* slot = shared.slots + neighbour_;
    const auto plane = [&](int z, auto parity) {
      // The last plane loads itself again, which is quicker than asking.
      const int* following = slot + min(z + 2, run_.depth + 1) * Run::kSlotsInPlane;
      if (kPrefetches) {
        Lanes::template PrefetchAt<Kind::kUnits>(
            source(), slot[min(z + 3, run_.depth + 1) * Run::kSlotsInPlane], place_);
      }
      const Cell cell = next;
      if (kLoadsEarly) next = Load(*following);
      Cube<R> h = CollideCell(cell);
      StreamAlongX(h);
      if (!kLoadsEarly) next = Load(*following);
      finish(h, z, parity);
    };
    for (int z = -1; z <= run_.depth; z += 2) {
      plane(z, std::integral_constant<int, 0>{});
      if (z == run_.depth) break;
      plane(z + 1, std::integral_constant<int, 1>{});
    }
  }

  CUMULO_INLINE void MarchInnerRow(Shared& shared, const Cell& first) const {
    const uint32_t own_bit = neighbour_ == Run::kOwnSlot ? 1U << x_ : 0;
    R sums[9] = {};
    R rising[2][9] = {};
    EachPlane(shared, first, [&](Cube<R>& h, int z, auto parity) {
      Mailbox& mailbox = shared.mailboxes[parity];
      if (y_ < kHeight - 1) Send<0>(h, mailbox);
      if (y_ > 0) Send<1>(h, mailbox);
      Barrier();
      Receive(h, mailbox);
      Unroll<3, 3>([&](auto i, auto j) {
        const int line = 3 * i + j;
        March<2>(h, i, j, sums[line], rising[parity][line], rising[1 - parity][line]);
      });
      const int row = (z + 1) * kHeight + y_;
      if ((shared.fluid[row] & own_bit) != 0) {
        Store(shared.slots[z * Run::kSlotsInPlane + Run::kOwnSlot], Undoubled<3>(h), shared.kick,
              shared.cut[Kind::kMixed ? row : 0]);
      }
    });
  }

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

  CUMULO_INLINE const void* source() const {
    return Kind::kCarried ? sweep_.scalar.state.data : sweep_.in.data;
  }

  CUMULO_INLINE Cell Load(int slot) const {
    Cell cell = {Lanes::template LoadAt<Kind::kUnits>(source(), Kind::kUnits, slot, place_)};
    cell.id = CellId{Lanes::kCells} * slot + place_;
    cell.gradients = LoadGradients<typename Kind::FlowModel, Kind::kPlain, R>(
        sweep_.relaxation, [&](const float* by_cell) { return __ldcg(by_cell + cell.id); });
    if constexpr (Kind::kCarried) {
      if (sweep_.limited != nullptr) cell.limited = sweep_.limited[cell.id];
      if constexpr (Kind::kUsual) {
        cell.flow = Lanes::template LoadAt<kBaseWords>(sweep_.in.data, kBaseWords, slot, place_);
      }
    }
    return cell;
  }

  CUMULO_INLINE Cube<R> CollideCell(const Cell& cell) const {
    if constexpr (!Kind::kCarried) {
      return Collide<Model, Kind::kPlain>(Decode<Model::kWords, Kind::kMixed>(cell.units),
                                          sweep_.relaxation, cell.gradients);
    } else if constexpr (Kind::kUsual) {
      return CollideScalar<Cumulant, Kind::kPlain>(sweep_, cell.units, cell.flow, cell.gradients,
                                                   cell.limited);
    } else {
      return LoadAndCollideScalar<Lanes>(sweep_, cell.id, cell.units, cell.gradients, cell.limited);
    }
  }

  CUMULO_INLINE CutWord CutIn(int slot, int y) const {
    const CutWord* cut = sweep_.unrounded.cut;
    return Kind::kMixed && cut != nullptr ? cut[slot * kHeight + y] : CutWord{};
  }

  CUMULO_INLINE void Store(int slot, const Cube<R>& h, const Vector<float>& kick,
                           const CutWord& cut) const {
    const State<Model, R> state = Settle<Model>(Keep<Model::kWords>(h), kick);
    Lanes::StoreAt(sweep_.out.data, Kind::kUnits, slot, place_, Encode<Kind::kMixed>(state));
    if constexpr (Kind::kMixed) {
      if ((cut.bits >> x_ & 1) != 0) {
        sweep_.unrounded.Keep(cut.first + __popc(cut.bits & ~(~0U << x_)), state);
      }
    }
  }

  CUMULO_INLINE void ShareTables(Shared& shared) const {
    for (int i = threadIdx.x; i < (run_.depth + 2) * Run::kSlotsInPlane; i += kThreads) {
      shared.slots[i] = slots_[i];
    }
    for (int i = threadIdx.x; i < (run_.depth + 2) * kHeight; i += kThreads) {
      const int slot =
          i < 2 * kHeight ? 0 : slots_[(i / kHeight - 1) * Run::kSlotsInPlane + Run::kOwnSlot];
      shared.fluid[i] = sweep_.bricks.fluid[slot * kHeight + i % kHeight];
      if (Kind::kMixed) shared.cut[i] = CutIn(slot, i % kHeight);
    }
    if (threadIdx.x == 0) shared.kick = KickOf<Kind>(sweep_);
    __syncthreads();
  }

  // It leaves the cube split along y.
  static CUMULO_INLINE void StreamAlongX(Cube<R>& h) {
    Unroll<3, 3>([&](auto k, auto j) {
      Split<0>(h, j, k);
      h[At(1, j, k)] = __shfl_up_sync(~0U, h[At(1, j, k)], 1);
      h[At(2, j, k)] = __shfl_down_sync(~0U, h[At(2, j, k)], 1);
      Merge<0>(h, j, k);
    });
    Split<1>(h);
  }

  template <int kWay>
  static CUMULO_INLINE R& Moving(Cube<R>& h, int line) {
    return h[At(line / 3, kWay + 1, line % 3)];
  }

  template <int kWay>
  static CUMULO_INLINE void Send(Cube<R>& h, Mailbox& mailbox) {
    const int at = threadIdx.x - 2 * kWay * kColumns;
    constexpr int kCount = Mailbox::kInPacket;
    Unroll<8 / kCount>([&](auto number) {
      typename Mailbox::Packet packet;
      Unroll<kCount>([&](auto i) { packet[i] = Moving<kWay>(h, kCount * number + i); });
      mailbox.eight[kWay][number][at] = packet;
    });
    mailbox.ninth[kWay][at] = Moving<kWay>(h, 8);
  }

  static CUMULO_INLINE void Receive(Cube<R>& h, const Mailbox& mailbox) {
    const int at = threadIdx.x - kColumns;
    constexpr int kCount = Mailbox::kInPacket;
    Unroll<2>([&](auto way) {
      Unroll<8 / kCount>([&](auto number) {
        const typename Mailbox::Packet packet = mailbox.eight[way][number][at];
        Unroll<kCount>([&](auto i) { Moving<way.value>(h, kCount * number + i) = packet[i]; });
      });
      Moving<way.value>(h, 8) = mailbox.ninth[way][at];
    });
    Merge<1>(h);
  }

  const Sweep& sweep_;
  const Run run_;
  const int* const slots_;
  const int x_, y_;
  // Which of the nine bricks about the run holds this thread's cell, and where.
  int neighbour_, place_;
};

}  // namespace cumulo
