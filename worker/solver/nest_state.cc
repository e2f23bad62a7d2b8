#include "worker/solver/nest_state.h"

#include <tbb/parallel_for.h>

#include "common/plan/scheme.h"
#include "worker/kernels/kernel.h"
#include "worker/solver/resume.h"

namespace cumulo {
namespace {

// Small beside the state, and large enough for the bus's full speed.
int64_t PartCells(const CellWords& cells) {
  return std::clamp<int64_t>(cells.cells() / 32, 1 << 10, 1 << 19);
}

void LaunchCopy(Device& device, const StateView& state, int64_t first, int64_t count,
                Buffer<float>& plain, bool to_plain) {
  device.Launch(CopyState{count, 2 * count * state.format.cell_bytes(), state,
                          static_cast<CellId>(first), plain.data(), to_plain});
}

void CopyInParallel(const std::byte* from, int64_t bytes, float* to) {
  constexpr int64_t kPiece = 1 << 20;
  tbb::parallel_for(int64_t{0}, bytes, kPiece, [&](int64_t at) {
    std::memcpy(reinterpret_cast<std::byte*>(to) + at, from + at, std::min(kPiece, bytes - at));
  });
}

void DownloadCells(Device& device, const StateView& state, CellWords& cells) {
  const int64_t part = PartCells(cells);
  const auto count_from = [&](int64_t first) { return std::min(part, cells.cells() - first); };
  const int64_t cell_bytes = state.format.cell_bytes();
  Buffer<float> plain(device, part * cell_bytes / 4);
  // One part crosses the bus while the host stores the one before.
  const std::array readbacks = {device.MakeReadback(plain.bytes()),
                                device.MakeReadback(plain.bytes())};
  for (int64_t first = 0; first < cells.cells() + part; first += part) {
    const size_t turn = first / part % 2;
    if (first < cells.cells()) {
      LaunchCopy(device, state, first, count_from(first), plain, true);
      readbacks[turn]->Start(plain.data(), count_from(first) * cell_bytes);
    }
    if (const int64_t earlier = first - part; earlier >= 0) {
      CopyInParallel(readbacks[1 - turn]->Wait(), count_from(earlier) * cell_bytes,
                     cells.At(earlier));
    }
  }
}

void UploadCells(Device& device, const CellWords& cells, const StateView& state) {
  const int64_t part = PartCells(cells);
  Buffer<float> plain(device, part * state.format.cell_bytes() / 4);
  for (int64_t first = 0; first < cells.cells(); first += part) {
    const int64_t count = std::min(part, cells.cells() - first);
    plain.Upload({cells.At(first), cells.At(first + count)});
    LaunchCopy(device, state, first, count, plain, false);
  }
  device.Finish();
}

// By section.
std::map<std::string, std::span<std::byte>> MemoriesOf(const Nest& nest) {
  std::map<std::string, std::span<std::byte>> memories = {{"mass", nest.Memory()}};
  for (const Level& level : nest.levels()) {
    for (const auto& [name, memory] : level.Memories())
      memories[SectionOf(level.number(), name)] = memory;
  }
  std::erase_if(memories, [](const auto& entry) { return entry.second.empty(); });
  return memories;
}

}  // namespace

NestState::NestState(const Setup& setup) {
  for (const LevelSetup& level : setup.levels) {
    levels_.push_back({level.grid, CellWords(level.grid, setup.plan.format.cell_bytes() / 4)});
    if (KeepsEddyViscosity(level.plan.solver)) levels_.back().eddy_viscosity.emplace(level.grid, 1);
    for (size_t i = 0; i < setup.plan.scalars.size(); ++i) {
      levels_.back().scalars.emplace_back(level.grid,
                                          setup.plan.format.OfScalar().cell_bytes() / 4);
    }
  }
}

void NestState::CopyFrom(Device& device, Nest& nest) {
  step_ = nest.step();
  for (Level& level : nest.levels()) {
    LevelWords& words = levels_[level.number()];
    DownloadCells(device, level.state(), words.cells);
    for (int i = 0; i < level.scalars().count(); ++i)
      DownloadCells(device, level.scalar_state(i), words.scalars[i]);
    if (const auto eddies = level.collision().eddy_viscosity(); words.eddy_viscosity) {
      device.Download(words.eddy_viscosity->At(0), eddies.data(), eddies.size());
    }
  }
  for (const auto& [name, memory] : MemoriesOf(nest)) {
    memories_[name].resize(memory.size());
    device.Download(memories_[name].data(), memory.data(), memory.size());
  }
}

void NestState::CopyTo(Device& device, Nest& nest) const {
  for (Level& level : nest.levels()) {
    const LevelWords& words = levels_[level.number()];
    level.JumpTo(step_ << level.number());
    UploadCells(device, words.cells, level.state());
    for (int i = 0; i < level.scalars().count(); ++i)
      UploadCells(device, words.scalars[i], level.scalar_state(i));
    level.Refresh();
    if (const auto eddies = level.collision().eddy_viscosity(); words.eddy_viscosity) {
      device.Upload(eddies.data(), words.eddy_viscosity->At(0), eddies.size());
    }
  }
  for (const auto& [name, memory] : MemoriesOf(nest)) {
    device.Upload(memory.data(), memories_.at(name).data(), memory.size());
  }
  device.Finish();
}

void NestState::Save(CheckpointWriter& writer) const {
  for (int level = 0; level < std::ssize(levels_); ++level) {
    const LevelWords& words = levels_[level];
    writer.Add(SectionOf(level, "fluid"), (words.grid->lattice().cells() + 7) / 8,
               [grid = words.grid](ChunkSink sink) { return sink(FluidBits(*grid)); });
    words.cells.Save(SectionOf(level, "state"), writer);
    for (int i = 0; i < std::ssize(words.scalars); ++i)
      words.scalars[i].Save(SectionOfScalar(level, i), writer);
    if (words.eddy_viscosity)
      words.eddy_viscosity->Save(SectionOf(level, "eddy_viscosity"), writer);
  }
  for (const auto& [name, bytes] : memories_) writer.Add(name, bytes);
}

absl::Status NestState::Load(const CheckpointReader& reader, int64_t step, Nest& nest) {
  step_ = step;
  for (int level = 0; level < std::ssize(levels_); ++level) {
    LevelWords& words = levels_[level];
    if (reader.Section(SectionOf(level, "fluid")).value_or("") != FluidBits(*words.grid)) {
      return CheckpointReader::BadCheckpoint("is of another grid");
    }
    CUMULO_RETURN_IF_ERROR(words.cells.Load(SectionOf(level, "state"), reader));
    for (int i = 0; i < std::ssize(words.scalars); ++i) {
      CUMULO_RETURN_IF_ERROR(words.scalars[i].Load(SectionOfScalar(level, i), reader));
    }
    if (!words.eddy_viscosity) continue;
    CUMULO_RETURN_IF_ERROR(words.eddy_viscosity->Load(SectionOf(level, "eddy_viscosity"), reader));
  }
  for (const auto& [name, memory] : MemoriesOf(nest)) {
    CUMULO_ASSIGN_OR_RETURN(memories_[name], reader.Section(name, memory.size()));
  }
  return absl::OkStatus();
}

}  // namespace cumulo
