#include "tests/worker/grid/layouts.h"

#include <ranges>
#include <set>

#include "common/case/case_file.h"
#include "tests/support/files.h"
#include "worker/grid/pockets.h"
#include "worker/grid/survey.h"

namespace cumulo {
namespace {

// What is wrong with a link, cut or not; empty if nothing is.
std::string FaultOf(const LaidOut& layout, const Int3& cell, int direction) {
  const Grid& grid = *layout.grid;
  const Int3 step = StepOf(direction);
  const CellId end = grid.IdOf(Neighbour(grid.lattice(), cell, step));
  const CutLink* link = layout.cut.Find(grid.IdOf(cell), direction);
  if (link == nullptr) return end == 0 ? "it leads out of the fluid, and is not cut" : "";
  if (!(link->fraction > 0 && link->fraction <= 1)) return "its fraction is out of range";
  if (std::abs(Norm(*link->normal) - 1) > 1e-3) return "its normal is no unit vector";
  if (link->thin != (end != 0)) return "it is wrong about being thin";
  if (link->thin != grid.IsParted(grid.IdOf(cell), direction)) return "the grid disagrees";
  if (link->thin && layout.cut.Find(end, Opposite(direction)) == nullptr) return "it is one-way";
  if (!link->paired) return "";
  const Int3 along = AlongFaces(grid.lattice(), cell, step);
  if (layout.cut.Find(grid.IdOf(cell), DirectionOf(along)) != nullptr) return "it passes a wall";
  const CutLink* partner = layout.cut.Find(
      grid.IdOf(Neighbour(grid.lattice(), cell, along)),
      DirectionOf(step[0] - 2 * along[0], step[1] - 2 * along[1], step[2] - 2 * along[2]));
  return partner != nullptr && partner->paired ? "" : "it has no partner";
}

void ExpectSoundLinks(const LaidOut& layout) {
  const Int3& size = layout.grid->lattice().size;
  for (int i = 0; i < layout.grid->lattice().cells(); ++i) {
    const Int3 cell = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
    for (int direction = 1; direction < kDirections && layout.grid->IdOf(cell) != 0; ++direction) {
      ASSERT_EQ(FaultOf(layout, cell, direction), "")
          << testing::PrintToString(cell) << testing::PrintToString(StepOf(direction));
    }
  }
}

}  // namespace

absl::StatusOr<LaidOut> LayOut(const std::string& yaml, const Files& files) {
  CUMULO_ASSIGN_OR_RETURN(
      const CaseFile file,
      CaseFile::Parse(yaml + "\nfluid: {density: 1, kinematic_viscosity: 1}\ntime: {end: 1}",
                      "case.yaml", {}));
  v1::Case spec = file.spec();
  for (v1::Body& body : *spec.mutable_bodies()) {
    if (body.has_mesh()) body.mutable_mesh()->set_digest(body.mesh().file());
    if (body.has_voxels()) body.mutable_voxels()->set_digest(body.voxels().file());
  }
  const TestFolder folder;
  InputFiles inputs;
  for (const auto& [name, bytes] : files) inputs[name] = folder.Write(name, bytes);

  LaidOut layout;
  CUMULO_ASSIGN_OR_RETURN(const Lattice lattice, MakeLattice(spec));
  CUMULO_ASSIGN_OR_RETURN(layout.scene, LoadScene(spec, inputs));
  CUMULO_ASSIGN_OR_RETURN(layout.surfaces, ListSurfaces(spec, lattice, layout.scene));
  const Bricklayer bricklayer = {[](const Lattice&) { return BrickShape{8, 4}; }, 2,
                                 [](const Layout&) { return absl::OkStatus(); }};
  CUMULO_ASSIGN_OR_RETURN(Layout made, LayOut(spec, lattice, layout.scene, layout.surfaces,
                                              bricklayer, layout.scene.warnings));
  static_cast<LevelLayout&>(layout) = std::move(made.levels[0]);
  ExpectSoundLinks(layout);
  return layout;
}

const Surface& LaidOut::Named(const std::string& name) const {
  return surfaces.at(std::ranges::find(surfaces, name, &Surface::name) - surfaces.begin());
}

std::vector<std::string> LaidOut::Names() const {
  return std::ranges::to<std::vector>(
      std::views::transform(std::span(surfaces).subspan(kFaces), &Surface::name));
}

std::vector<std::string> LaidOut::Warnings() const {
  return std::ranges::to<std::vector>(std::views::transform(scene.warnings, &v1::Warning::code));
}

void LaidOut::ForEachLink(const std::string& name,
                          const std::function<void(const CutLink&, const Vec3&)>& visit) const {
  const auto patch = &Named(name) - surfaces.data();
  for (const CutCell& cell : cut.cells) {
    for (const CutLink& link : cut.Of(cell)) {
      if (link.patch == patch) visit(link, PointOn(grid->lattice(), cell.at, link));
    }
  }
}

int LaidOut::CountLinks(const std::string& name) const {
  int count = 0;
  ForEachLink(name, [&](const CutLink& /*link*/, const Vec3& /*point*/) { ++count; });
  return count;
}

// The links that cross a surface carry a unit flow along its normal exactly.
double LaidOut::Area(const std::string& name) const {
  double area = 0;
  ForEachLink(name, [&](const CutLink& link, const Vec3& /*point*/) {
    area -= 6 * Weight(link.direction) * Dot(*link.normal, Vec3::From(StepOf(link.direction)));
  });
  return area * grid->lattice().cell_volume() / grid->lattice().cell_size;
}

double LaidOut::FluidVolume() const { return grid->fluid_cells() * grid->lattice().cell_volume(); }

int64_t LaidOut::CountReached(const Vec3& point) const {
  const Vec3 at = grid->lattice().Coordinates(point) + Vec3{0.5, 0.5, 0.5};
  std::vector<Int3> waiting = {
      {static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)}};
  std::set<CellId> reached = {grid->IdOf(waiting[0])};
  while (!waiting.empty()) {
    const Int3 cell = waiting.back();
    waiting.pop_back();
    for (int direction = 1; direction < kDirections; ++direction) {
      const CutLink* link = cut.Find(grid->IdOf(cell), direction);
      if (link != nullptr && !link->paired) continue;
      const Int3 next =
          Neighbour(grid->lattice(), cell, AlongFaces(grid->lattice(), cell, StepOf(direction)));
      if (reached.insert(grid->IdOf(next)).second) waiting.push_back(next);
    }
  }
  return std::ssize(reached);
}

}  // namespace cumulo
