#include "worker/solver/cell_words.h"

#include "worker/kernels/cpu/host_memory.h"

namespace cumulo {
namespace {

constexpr size_t kPieceBytes = 1 << 20;

// Calls visit(id) for each cell in the lattice's order, with 0 for solid.
template <class F>
void ForEachCell(const Grid& grid, const F& visit) {
  const Int3& size = grid.lattice().size;
  for (int z = 0; z < size[2]; ++z) {
    for (int y = 0; y < size[1]; ++y) {
      for (int x = 0; x < size[0]; ++x) visit(grid.IdOf({x, y, z}));
    }
  }
}

}  // namespace

CellWords::CellWords(std::shared_ptr<const Grid> grid, int words)
    : grid_(std::move(grid)), words_(words) {
  const size_t bytes = cells() * words * sizeof(float);
  values_.reset(static_cast<float*>(AllocateHost(bytes)),
                [bytes](float* memory) { FreeHost(memory, bytes); });
}

void CellWords::Save(const std::string& name, CheckpointWriter& writer) const {
  writer.Add(name, saved_bytes(), [self = *this](ChunkSink sink) {
    absl::Status status;
    std::vector<float> piece;
    const auto send = [&] {
      if (status.ok()) status = sink(AsBytes<float>(piece));
      piece.clear();
    };
    ForEachCell(*self.grid_, [&](CellId id) {
      if (id != 0) piece.insert(piece.end(), self.At(id), self.At(id) + self.words_);
      if (piece.size() * sizeof(float) >= kPieceBytes) send();
    });
    send();
    return status;
  });
}

absl::Status CellWords::Load(const std::string& name, const CheckpointReader& reader) {
  CUMULO_ASSIGN_OR_RETURN(std::string_view bytes, reader.Section(name, saved_bytes()));
  ForEachCell(*grid_, [&](CellId id) {
    if (id != 0)
      bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(At(id)), words_ * sizeof(float)));
  });
  return absl::OkStatus();
}

std::string FluidBits(const Grid& grid) {
  std::string bits((grid.lattice().cells() + 7) / 8, '\0');
  size_t cell = 0;
  ForEachCell(grid, [&](CellId id) {
    if (id != 0) bits[cell / 8] = static_cast<char>(bits[cell / 8] | 1 << cell % 8);
    ++cell;
  });
  return bits;
}

}  // namespace cumulo
