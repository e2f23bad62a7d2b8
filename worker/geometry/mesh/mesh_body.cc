#include "worker/geometry/mesh/mesh_body.h"

#include <absl/strings/str_format.h>

#include <fstream>

#include "common/case/faces.h"
#include "common/case/refinement.h"
#include "common/plan/plan.h"
#include "worker/geometry/input_file.h"
#include "worker/geometry/mesh/child_process.h"
#include "worker/geometry/mesh/mesh_shape.h"
#include "worker/geometry/mesh/parts.h"
#include "worker/geometry/mesh/placement.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

// In cells. Single precision, as in binary STL, is this exact 1,000 cells from the origin.
constexpr double kMeshTolerance = 1e-4;
constexpr double kWidestCrack = 0.3;

ParsedMesh ReadMesh(const std::filesystem::path& path, const std::string& name) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  if (error) return absl::InternalError("could not be opened: " + error.message());
  // Many times what the densest format needs on a busy machine.
  const ChildLimits limits = {std::chrono::seconds(30 + (size >> 20)), (256 << 20) + 64 * size};
  const auto parse = [&]() -> ParsedMesh {
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
      return absl::InternalError("could not be read from the worker's disk");
    }
    return ParseMesh(std::move(bytes), name);
  };
  return ParseInChild(parse, limits);
}

// What was added to close the solid pieces, as a share of their area.
double PatchedShare(const RepairedMesh& mesh, int dimensions) {
  if (mesh.first_bridge == mesh.faces.size()) return 0;
  double own = 0, added = 0;
  for (size_t face = 0; face < mesh.faces.size(); ++face) {
    if (mesh.pieces[face] == RepairedMesh::kSheet) continue;
    (face < mesh.first_bridge ? own : added) +=
        Norm(ElementOf(mesh.triangle(face), dimensions).area);
  }
  return own == 0 ? 0 : added / own;
}

void AddWarnings(const RepairedMesh& mesh, const std::string& name, int dimensions,
                 std::vector<v1::Warning>& warnings) {
  if (const double patched = PatchedShare(mesh, dimensions); patched > 1e-6) {
    warnings.push_back(MakeWarning(
        "open_mesh",
        absl::StrFormat("The mesh %s is not watertight. Its holes and cracks (%.3g%% of its area) "
                        "were closed, and what they enclose is solid. Check the body in the "
                        "results, or export a closed mesh.",
                        name, 100 * patched)));
  }
  if (mesh.curved_sheets > 0) {
    warnings.push_back(MakeWarning(
        "sheet",
        absl::StrFormat("%d of the pieces of the mesh %s are too open to enclose a solid, and were "
                        "taken as sheets with no thickness. If they are meant to be solid, export "
                        "a closed mesh.",
                        mesh.curved_sheets, name)));
  }
}

// The parts that the case selects, in the file's coordinates.
ParsedMesh ReadParts(const v1::Mesh& mesh, const std::string& field, const InputFiles& files) {
  CUMULO_ASSIGN_OR_RETURN(const std::filesystem::path path, FindFile(files, mesh, field));
  ParsedMesh soup = ReadMesh(path, mesh.file());
  if (!soup.ok()) return BlameFile(mesh.file(), field + ".file", soup.status());
  CUMULO_RETURN_IF_ERROR(SelectParts(mesh, field + ".parts", *soup));
  return soup;
}

}  // namespace

absl::StatusOr<Bounds> MeasureMeshBody(const v1::Case& spec, int index, const InputFiles& files) {
  const v1::Mesh& mesh = spec.bodies(index).mesh();
  CUMULO_ASSIGN_OR_RETURN(const auto soup,
                          ReadParts(mesh, absl::StrFormat("bodies[%d].mesh", index), files));
  return PlacedBounds(mesh, soup.triangles);
}

absl::StatusOr<std::unique_ptr<Shape>> LoadMeshBody(const v1::Case& spec, int index,
                                                    const InputFiles& files, BodyFacts& facts,
                                                    std::vector<v1::Warning>& warnings) {
  const v1::Mesh& mesh = spec.bodies(index).mesh();
  const std::string field = absl::StrFormat("bodies[%d].mesh", index), name = Quoted(mesh.file());
  ParsedMesh soup = ReadParts(mesh, field, files);
  CUMULO_RETURN_IF_ERROR(soup.status());
  if (absl::Status placed = Place(mesh, spec, soup->triangles); !placed.ok()) {
    return BlameFile(mesh.file(), field, placed);
  }
  facts.triangles = std::ssize(soup->triangles);
  facts.parts = soup->part_names;
  if (facts.parts.size() > 1 && !ReportsParts(mesh, facts)) {
    warnings.push_back(MakeWarning(
        "many_parts", absl::StrFormat("The mesh %s has %d parts, so only their sum is reported. "
                                      "To get each one's force, list them in `parts`.",
                                      name, facts.parts.size())));
  }
  const double cell = FinestCellSize(spec);
  const bool vessel = IsVessel(spec.bodies(index));
  auto shape = std::make_unique<MeshShape>(
      Repair(*std::move(soup), {kWidestCrack * cell, vessel, Dimensions(spec)}),
      kMeshTolerance * cell, vessel);
  if (!vessel) AddWarnings(shape->mesh(), name, Dimensions(spec), warnings);
  return shape;
}

}  // namespace cumulo
