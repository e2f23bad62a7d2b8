#include "worker/grid/solid_pieces.h"

#include <tbb/parallel_for.h>

#include <cmath>

namespace cumulo {
namespace {

// Tells what is at the sample points of a box of cells, and one further all round.
class Materials {
 public:
  // Anything else is a patch.
  static constexpr int kFluid = -1;

  Materials(const Scene& scene, const Lattice& lattice, const CellBox& box, int samples)
      : lattice_(lattice), step_(lattice.cell_size / samples), length_(box.size[0] * samples + 2) {
    const Vec3 low = lattice.origin + lattice.cell_size * Vec3::From(box.first);
    first_ = low - step_ / 2 * Vec3{1, 1, 1};
    if (lattice.dimensions == 2) first_.z = 0;
    Bounds window = Grown({low, low + lattice.cell_size * Vec3::From(box.size)}, step_);
    Include(window, Wrapped(window.min));
    Include(window, Wrapped(window.max));
    window = Grown(window, step_);
    for (int body = 0; body < std::ssize(scene.shapes); ++body) {
      const Shape& shape = *scene.shapes[body];
      if (shape.vessel()) background_ = kFaces + body;
      for (const Vec3& shift : PeriodicShifts(shape.bounds(), lattice)) {
        const Bounds reach =
            Common(window, {shape.bounds().min + shift, shape.bounds().max + shift});
        if (reach.min.x > reach.max.x) continue;
        copies_.insert(shape.vessel() ? copies_.begin() : copies_.end(),
                       {&shape, shape.vessel() ? kFluid : kFaces + body, shift, reach});
      }
    }
  }

  int length() const { return length_; }

  // Rows are counted from the one before the box.
  void ReadRow(int y, int z, std::span<int> row) const {
    for (const auto [x, count] : {std::array{0, 1}, {1, length_ - 2}, {length_ - 1, 1}}) {
      Read(Wrapped(first_ + step_ * Vec3::From(Int3{x, y, z})), row.subspan(x, count));
    }
  }

 private:
  struct Copy {
    const Shape* shape;
    int material;
    Vec3 shift;
    Bounds reach;
  };

  Vec3 Wrapped(Vec3 point) const {
    for (int axis = 0; axis < lattice_.dimensions; ++axis) {
      const double period = lattice_.size[axis] * lattice_.cell_size;
      if (lattice_.periodic[axis])
        point[axis] -= period * std::floor((point[axis] - lattice_.origin[axis]) / period);
    }
    return point;
  }

  void Read(const Vec3& start, std::span<int> row) const {
    const auto place = [&](double x) {
      return static_cast<int>(std::clamp<double>(std::ceil((x - start.x) / step_), 0, row.size()));
    };
    std::ranges::fill(row, background_);
    std::vector<uint8_t> inside;
    for (const auto& [shape, material, shift, reach] : copies_) {
      if (start.y < reach.min.y || start.y > reach.max.y || start.z < reach.min.z ||
          start.z > reach.max.z)
        continue;
      const int begin = place(reach.min.x);
      inside.resize(place(reach.max.x) - begin);
      if (inside.empty()) continue;
      shape->ContainsRow(start + Vec3{begin * step_, 0, 0} - shift, step_, inside);
      for (size_t i = 0; i < inside.size(); ++i)
        row[begin + i] = inside[i] != 0 ? material : row[begin + i];
    }
    for (int x = 0; x < std::ssize(row); ++x) {
      const Vec3 point = start + Vec3{x * step_, 0, 0};
      for (int axis = 0; axis < 3; ++axis) {
        if (lattice_.periodic[axis]) continue;
        if (point[axis] < lattice_.domain.min[axis]) row[x] = 2 * axis;
        if (point[axis] > lattice_.domain.max[axis]) row[x] = 2 * axis + 1;
      }
    }
  }

  const Lattice& lattice_;
  double step_;
  int length_;
  Vec3 first_;
  int background_ = kFluid;
  // Each covers those before it.
  std::vector<Copy> copies_;
};

// Finds the pieces in one row of cells.
class RowOfPieces {
 public:
  RowOfPieces(const Materials& materials, int patch, int dimensions, int samples, int y, int z)
      : patch_(patch),
        dimensions_(dimensions),
        samples_(samples),
        strides_{1, materials.length(), materials.length() * (samples + 2)},
        points_(static_cast<size_t>(strides_[2]) * (dimensions == 2 ? 1 : samples + 2)) {
    for (int row = 0; row * strides_[1] < std::ssize(points_); ++row) {
      materials.ReadRow(y * samples + row % (samples + 2), z * samples + row / (samples + 2),
                        std::span(points_).subspan(row * strides_[1], strides_[1]));
    }
  }

  // Its volume is zero if there is none.
  SolidPiece PieceAt(int x) const {
    const int layers = dimensions_ == 2 ? 1 : samples_;
    const int first = x * samples_ + 1 + strides_[1] + (dimensions_ == 2 ? 0 : strides_[2]);
    SolidPiece piece = {};
    for (int i = 0; i < layers * samples_ * samples_; ++i) {
      const Int3 at = {i % samples_, i / samples_ % samples_, i / samples_ / samples_};
      const int index = first + at[0] + at[1] * strides_[1] + at[2] * strides_[2];
      if (points_[index] == patch_) AddPoint(at, index, piece);
    }
    if (piece.volume == 0) return piece;
    const auto points = static_cast<float>(samples_);
    piece.centroid = (piece.centroid / piece.volume + Vec3{0.5, 0.5, 0.5}) / points;
    if (dimensions_ == 2) piece.centroid.z = 0.5;
    piece.volume /= points * points * static_cast<float>(layers);
    for (PieceSide& side : piece.sides) {
      side.place /= side.area * points;
      side.area /= points * static_cast<float>(layers);
    }
    return piece;
  }

 private:
  // It adds up numbers of points, and their places.
  void AddPoint(const Int3& at, int index, SolidPiece& piece) const {
    piece.volume += 1;
    piece.centroid += Vec3::From(at);
    for (int way = 0; way < 2 * dimensions_; ++way) {
      const int plane = at[way / 2] + way % 2;
      const int other = points_[index + (2 * (way % 2) - 1) * strides_[way / 2]];
      const bool crosses = plane == 0 || plane == samples_;
      if (other == Materials::kFluid || (other == patch_ && !crosses)) continue;
      auto* side = std::ranges::find_if(piece.sides, [&](const PieceSide& known) {
        return known.way == way && known.crosses == crosses && known.patch == other;
      });
      if (side == piece.sides.end()) {
        side = &piece.sides.emplace_back(
            PieceSide{static_cast<uint8_t>(way), crosses, static_cast<uint16_t>(other), 0, 0});
      }
      side->area += 1;
      side->place += static_cast<float>(plane);
    }
  }

  int patch_, dimensions_, samples_;
  Int3 strides_;
  std::vector<int> points_;
};

}  // namespace

CellBox CellsOfSolid(const Scene& scene, int body, const Lattice& lattice) {
  const Shape& shape = *scene.shapes[body];
  Bounds bounds = shape.vessel() ? lattice.domain : shape.bounds();
  CellBox box = {{}, {1, 1, 1}};
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    const double low = lattice.domain.min[axis], high = lattice.domain.max[axis];
    const bool wraps =
        lattice.periodic[axis] && (bounds.min[axis] < low || bounds.max[axis] > high);
    const auto cell = [&](double at) {
      return (std::clamp(at, low, high) - lattice.origin[axis]) / lattice.cell_size;
    };
    box.first[axis] = static_cast<int>(std::floor(cell(wraps ? low : bounds.min[axis]) + 1e-3));
    box.size[axis] =
        std::max(1, static_cast<int>(std::ceil(cell(wraps ? high : bounds.max[axis]) - 1e-3)) -
                        box.first[axis]);
  }
  return box;
}

std::vector<SolidPiece> CutIntoPieces(const Scene& scene, int body, const Lattice& lattice,
                                      int samples) {
  const CellBox box = CellsOfSolid(scene, body, lattice);
  const Materials materials(scene, lattice, box, samples);
  std::vector<std::vector<SolidPiece>> rows(static_cast<size_t>(box.size[1]) * box.size[2]);
  tbb::parallel_for(size_t{0}, rows.size(), [&](size_t index) {
    const auto y = static_cast<int>(index % box.size[1]), z = static_cast<int>(index / box.size[1]);
    const RowOfPieces row(materials, kFaces + body, lattice.dimensions, samples, y, z);
    for (int x = 0; x < box.size[0]; ++x) {
      SolidPiece piece = row.PieceAt(x);
      piece.cell = {box.first[0] + x, box.first[1] + y, box.first[2] + z};
      if (piece.volume > 0) rows[index].push_back(std::move(piece));
    }
  });
  std::vector<SolidPiece> pieces;
  for (std::vector<SolidPiece>& row : rows) {
    std::ranges::move(std::exchange(row, {}), std::back_inserter(pieces));
  }
  return pieces;
}

}  // namespace cumulo
