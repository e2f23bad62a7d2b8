#include "worker/solver/start_up.h"

#include <cmath>

#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

constexpr double kTolerance = 1e-5;
// In a straight duct, the solve takes about four iterations for each cell of its length.
constexpr int kIterationsACellAcross = 30;

std::vector<BrickExits> FindExits(const Grid& grid) {
  const BrickShape shape = grid.shape();
  std::vector<BrickExits> exits(grid.slots());
  for (size_t index = 0; index < grid.runs().size(); ++index) {
    const Run& run = grid.runs()[index];
    // From a cell on each face to the one beyond it: the step among the slots, and in the brick.
    const std::array<std::pair<int, int>, kCellFaces> steps = {
        {{-1, run.lower_width - 1},
         {1, 1 - run.width},
         {-3, (run.lower_height - 1) * shape.width},
         {3, (1 - run.height) * shape.width},
         {-Run::kSlotsInPlane, 0},
         {Run::kSlotsInPlane, 0}}};
    for (int plane = 1; plane <= run.depth; ++plane) {
      const int* own = &grid.run_slots()[index * grid.slots_a_run() + plane * Run::kSlotsInPlane +
                                         Run::kOwnSlot];
      exits[*own] = {{}, run.width, run.height};
      for (int face = 0; face < kCellFaces; ++face) {
        const auto [slots, places] = steps[face];
        exits[*own].jump[face] = static_cast<uint32_t>(own[slots] - *own) * shape.cells() + places;
      }
    }
  }
  return exits;
}

std::vector<MarkedCell> MarkedCells(const Setup& setup, const LevelSetup& level) {
  const PatchTables tables = MakePatchTables(setup, level);
  std::vector<MarkedCell> marked;
  for (const auto& [cell, face, patch] : level.closed_faces) {
    if (marked.empty() || marked.back().cell != cell) marked.push_back({cell, 0, 0, 0});
    marked.back().closed |= 1 << face;
    if (setup.surfaces[patch].rule != Rule::kOutlet) continue;
    marked.back().outlets |= 1 << face;
    // A Windkessel's level is carried apart from the lattice.
    const Control& control = tables.controls[patch];
    if (control.is_windkessel()) continue;
    marked.back().outlet_densities +=
        static_cast<float>(control.base + control.amplitude * tables.first_states[patch].factor);
  }
  return marked;
}

class StartUp {
 public:
  StartUp(Device& device, const Setup& setup, Level& level)
      : device_(device),
        level_(level),
        slots_(level.grid().slots()),
        cells_(slots_ * level.grid().shape().cells()),
        exits_(device, FindExits(level.grid())),
        total_(device, 1) {
    device.Launch(MapCells{slots_, Words(8), map_, level.state(), level.force(), velocities_});
    const Buffer<MarkedCell> marked(device, MarkedCells(setup, level.setup()));
    if (marked.size() == 0) return;
    device.Launch(MarkCells{static_cast<int64_t>(marked.size()),
                            static_cast<int64_t>(2 * marked.bytes()), marked.data(), map_.faces,
                            residual_});
    device.Finish();
  }

  v1::PressureSolve SolvePressure() {
    const double largest = Pose();
    v1::PressureSolve solve;
    if (!std::isnormal(largest)) return solve;
    // With this as the expected length, the sum cannot overflow.
    const double first = Descend(0, largest * largest * static_cast<double>(cells_) / 0x1p16);
    const int most = kIterationsACellAcross * std::ranges::max(level_.plan().lattice.size);
    double square = first;
    Turn(0, 0);
    while (square > kTolerance * kTolerance * first && solve.iterations() < most) {
      const double curvature = Sum(square, [&](const DotProduct& product) {
        return ApplyLaplacian{slots_, Words(3), map_, direction_, image_, product};
      });
      if (curvature <= 0) break;
      const double step = square / curvature;
      const double before = std::exchange(square, Descend(step, square));
      Turn(step, square / before);
      solve.set_iterations(solve.iterations() + 1);
    }
    solve.set_residual(std::sqrt(square / first));
    return solve;
  }

  void Finish(bool with_pressure) {
    device_.Launch(AddStress{slots_, Words(4 + 2 * kBaseWords), map_, velocities_,
                             with_pressure ? solution_ : nullptr, level_.relaxation(),
                             level_.force(), level_.state()});
    device_.Clear(level_.spare_state().data(), level_.spare_state().size());
    level_.Refresh();
    device_.Finish();
  }

 private:
  // They lie in the spare state. The smallest has room for all but the last.
  static constexpr int kArrays = 8;

  float viscosity() const { return static_cast<float>(level_.plan().viscosity); }
  // The bytes of this many words in every cell.
  int64_t Words(int count) const { return count * cells_ * int64_t{sizeof(float)}; }
  template <class T>
  T* Array(int first_word) const {
    return reinterpret_cast<T*>(level_.spare_state().data() + Words(first_word));
  }

  // Runs a kernel that adds to the total.
  Total Collect(const Kernel& kernel) {
    device_.Clear(total_.data(), total_.bytes());
    device_.Launch(kernel);
    Total total = 0;
    total_.Download({&total, 1});
    return total;
  }

  // A dot product that is at most 2^18 times `expected`.
  template <class F>
  double Sum(double expected, const F& make_kernel) {
    const auto scale = static_cast<float>(0x1p22 / std::sqrt(expected));
    return Signed(Collect(make_kernel(DotProduct{scale, total_.data()}))) / scale / scale;
  }

  // Returns the right-hand side's largest size.
  double Pose() {
    device_.Launch(FindAcceleration{slots_, Words(7), map_, velocities_, viscosity(),
                                    level_.force(), accelerations_});
    level_.forcing().AddAccelerations(level_.state(), level_.scalars().RidersAt(0), velocities_,
                                      accelerations_);
    const Total bits =
        Collect(PosePressure{slots_, Words(6), map_, accelerations_, residual_, total_.data()});
    device_.Clear(accelerations_, Words(3));
    const auto largest = std::bit_cast<float>(static_cast<uint32_t>(bits));
    // Anything less is far below the rounding of a density.
    return largest > 1e-20F ? largest : 0;
  }

  double Descend(double step, double expected) {
    return Sum(expected, [&](const DotProduct& square) {
      return UpdateResidual{slots_, Words(3),  map_.bricks, static_cast<float>(step),
                            image_, residual_, square};
    });
  }

  void Turn(double step, double kept) {
    device_.Launch(TurnSearch{slots_, Words(5), map_.bricks, static_cast<float>(step),
                              static_cast<float>(kept), residual_, direction_, solution_});
  }

  Device& device_;
  Level& level_;
  int64_t slots_;
  int64_t cells_;
  Buffer<BrickExits> exits_;
  Buffer<Total> total_;
  Buffer<CellFaces> faces_{
      device_, std::ssize(level_.spare_state()) < Words(kArrays) ? static_cast<size_t>(cells_) : 0};
  // All are zero at first.
  CellMap map_ = {level_.bricks(), exits_.data(),
                  faces_.size() > 0 ? faces_.data() : Array<CellFaces>(7)};
  Vector<float>* velocities_ = Array<Vector<float>>(0);
  float* residual_ = Array<float>(3);
  Vector<float>* accelerations_ = Array<Vector<float>>(4);
  // These take their place.
  float* direction_ = Array<float>(4);
  float* solution_ = Array<float>(5);
  float* image_ = Array<float>(6);
};

}  // namespace

std::optional<v1::PressureSolve> CompleteStart(Device& device, const Setup& setup, Level& level,
                                               bool solves) {
  StartUp start(device, setup, level);
  std::optional<v1::PressureSolve> solve;
  if (solves) solve = start.SolvePressure();
  start.Finish(solve.has_value());
  return solve;
}

}  // namespace cumulo
