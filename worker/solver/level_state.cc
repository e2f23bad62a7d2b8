#include "worker/solver/level_state.h"

#include <tbb/parallel_for.h>

#include "common/plan/scheme.h"
#include "worker/kernels/kernel.h"

namespace cumulo {
namespace {

// Small beside the state, and large enough for the bus's full speed.
int64_t PartCells(const CellWords& cells) {
  return std::clamp<int64_t>(cells.cells() / 32, 1 << 10, 1 << 19);
}

void LaunchCopy(Device& device, Level& level, int64_t first, int64_t count, Buffer<float>& plain,
                bool to_plain) {
  device.Launch(CopyState{count, 2 * count * level.state().format.cell_bytes(), level.state(),
                          static_cast<CellId>(first), plain.data(), to_plain});
}

void CopyInParallel(const std::byte* from, int64_t bytes, float* to) {
  constexpr int64_t kPiece = 1 << 20;
  tbb::parallel_for(int64_t{0}, bytes, kPiece, [&](int64_t at) {
    std::memcpy(reinterpret_cast<std::byte*>(to) + at, from + at, std::min(kPiece, bytes - at));
  });
}

}  // namespace

LevelState::LevelState(const Setup& setup)
    : cells_(setup.grid, setup.plan.format.cell_bytes() / 4) {
  if (KeepsEddyViscosity(setup.plan.solver)) eddy_viscosity_.emplace(setup.grid, 1);
}

void LevelState::CopyFrom(Device& device, Level& level) {
  step_ = level.step();
  const int64_t part = PartCells(cells_);
  const auto count_from = [&](int64_t first) { return std::min(part, cells_.cells() - first); };
  const int64_t cell_bytes = level.state().format.cell_bytes();
  Buffer<float> plain(device, part * cell_bytes / 4);
  // One part crosses the bus while the host stores the one before.
  const std::array readbacks = {device.MakeReadback(plain.bytes()),
                                device.MakeReadback(plain.bytes())};
  for (int64_t first = 0; first < cells_.cells() + part; first += part) {
    const size_t turn = first / part % 2;
    if (first < cells_.cells()) {
      LaunchCopy(device, level, first, count_from(first), plain, true);
      readbacks[turn]->Start(plain.data(), count_from(first) * cell_bytes);
    }
    if (const int64_t earlier = first - part; earlier >= 0) {
      CopyInParallel(readbacks[1 - turn]->Wait(), count_from(earlier) * cell_bytes,
                     cells_.At(earlier));
    }
  }
  if (const auto eddies = level.collision().eddy_viscosity(); eddy_viscosity_) {
    device.Download(eddy_viscosity_->At(0), eddies.data(), eddies.size());
  }
  for (const auto& [name, memory] : level.Memories()) {
    memories_[name].resize(memory.size());
    if (!memory.empty()) device.Download(memories_[name].data(), memory.data(), memory.size());
  }
}

void LevelState::CopyTo(Device& device, Level& level) const {
  level.JumpTo(step_);
  const int64_t part = PartCells(cells_);
  Buffer<float> plain(device, part * level.state().format.cell_bytes() / 4);
  for (int64_t first = 0; first < cells_.cells(); first += part) {
    const int64_t count = std::min(part, cells_.cells() - first);
    plain.Upload({cells_.At(first), cells_.At(first + count)});
    LaunchCopy(device, level, first, count, plain, false);
  }
  for (const auto& [name, memory] : level.Memories()) {
    if (!memory.empty()) device.Upload(memory.data(), memories_.at(name).data(), memory.size());
  }
  level.Refresh();
  if (const auto eddies = level.collision().eddy_viscosity(); eddy_viscosity_) {
    device.Upload(eddies.data(), eddy_viscosity_->At(0), eddies.size());
  }
  device.Finish();
}

void LevelState::Save(CheckpointWriter& writer) const {
  cells_.Save("state", writer);
  if (eddy_viscosity_) eddy_viscosity_->Save("eddy_viscosity", writer);
  for (const auto& [name, bytes] : memories_) writer.Add(name, bytes);
}

absl::Status LevelState::Load(const CheckpointReader& reader, int64_t step, Level& level) {
  step_ = step;
  for (const auto& [name, memory] : level.Memories()) {
    CUMULO_ASSIGN_OR_RETURN(memories_[name], reader.Section(name, memory.size()));
  }
  if (eddy_viscosity_) CUMULO_RETURN_IF_ERROR(eddy_viscosity_->Load("eddy_viscosity", reader));
  return cells_.Load("state", reader);
}

}  // namespace cumulo
