#include "worker/geometry/mesh/mesh_body.h"

#include <absl/strings/str_format.h>

#include <fstream>

#include "common/case/faces.h"
#include "worker/geometry/interval.h"
#include "worker/geometry/mesh/child_process.h"
#include "worker/geometry/mesh/mesh_shape.h"
#include "worker/geometry/mesh/placement.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

// In cells. Single precision, as in binary STL, is this exact 1,000 cells from the origin.
constexpr double kTolerance = 1e-4;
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

// The area vector of a face, as far as it matters to the flow: in 2D, that of the walls that the
// plane cuts.
Vec3 WallArea(const Triangle& triangle, const v1::Case& spec) {
  const Vec3 area = AreaVector(triangle);
  if (Dimensions(spec) == 3) return area;
  const Bounds box = BoundsOf(triangle);
  return box.min.z <= 0 && box.max.z > 0 ? Vec3{area.x, area.y, 0} : Vec3();
}

double TotalArea(const IndexedMesh& mesh, size_t first, size_t last, const v1::Case& spec) {
  double area = 0;
  for (size_t face = first; face < last; ++face) area += Norm(WallArea(mesh.triangle(face), spec));
  return area;
}

// The share of the file's surface, whose area is `area`, that has fluid a cell away on both sides.
double ThinShare(const MeshShape& shape, double area, const v1::Case& spec) {
  constexpr int kSamples = 256;
  int samples = 0, thin = 0;
  double passed = 0;
  for (size_t face = 0; face < shape.mesh().first_patch; ++face) {
    const Triangle triangle = shape.mesh().triangle(face);
    const Vec3 normal = WallArea(triangle, spec);
    passed += Norm(normal);
    const int due = static_cast<int>(std::lround(kSamples * passed / area)) - samples;
    if (due == 0) continue;
    samples += due;
    const Vec3 middle = (triangle[0] + triangle[1] + triangle[2]) / 3;
    const Vec3 step = 0.99 * spec.domain().cell_size() * Normalized(normal);
    if (!shape.Contains(middle + step) && !shape.Contains(middle - step)) thin += due;
  }
  return static_cast<double>(thin) / kSamples;
}

void AddWarnings(const MeshShape& shape, const std::string& subject, const v1::Case& spec,
                 std::vector<v1::Warning>& warnings) {
  const auto warn = [&](const char* code, const std::string& message) {
    warnings.emplace_back().set_code(code);
    warnings.back().set_message(subject + message);
  };
  const ClosedMesh& mesh = shape.mesh();
  const double area = TotalArea(mesh, 0, mesh.first_patch, spec);
  if (area == 0) return;
  const double patched = TotalArea(mesh, mesh.first_patch, mesh.faces.size(), spec) / area;
  if (patched > 1e-6) {
    warn("open_mesh",
         absl::StrFormat(" is not watertight. Its holes and cracks (%.3g%% of its area) were "
                         "closed, and what they enclose is solid. Check the body in the results, "
                         "or export a closed mesh.",
                         100 * patched));
  }
  if (const double thin = ThinShare(shape, area, spec); thin > 0.1) {
    warn("thin_mesh",
         absl::StrFormat(" is thinner than a cell (%g m) over %.0f%% of its area, and the flow may "
                         "pass through there. Use a smaller domain.cell_size, or thicken it.",
                         spec.domain().cell_size(), 100 * thin));
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Shape>> LoadMeshBody(const v1::Case& spec, int index,
                                                    const InputFiles& files,
                                                    std::vector<v1::Warning>& warnings) {
  const v1::Mesh& mesh = spec.bodies(index).mesh();
  const std::string field = absl::StrFormat("bodies[%d].mesh", index), name = Quoted(mesh.file());
  const auto blame = [&](const std::string& setting, const absl::Status& status) {
    const std::string message = absl::StrFormat("%s %s", name, status.message());
    return absl::IsInvalidArgument(status) ? CaseError(setting, message)
                                           : absl::Status(status.code(), message);
  };
  const auto file = files.find(mesh.digest());
  if (file == files.end()) {
    return CaseError(field + ".digest", name + " was not uploaded. Upload it, and give its digest");
  }
  ParsedMesh triangles = ReadMesh(file->second, mesh.file());
  if (!triangles.ok()) return blame(field + ".file", triangles.status());
  if (absl::Status placed = Place(mesh, spec, *triangles); !placed.ok()) {
    return blame(field, placed);
  }
  const double cell = spec.domain().cell_size();
  auto shape =
      std::make_unique<MeshShape>(Repair(*triangles, kWidestCrack * cell), kTolerance * cell);
  AddWarnings(*shape, "The mesh " + name, spec, warnings);
  return shape;
}

}  // namespace cumulo
