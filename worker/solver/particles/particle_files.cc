#include "worker/solver/particles/particle_files.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <tbb/parallel_for.h>

#include <numeric>

#include "worker/output/csv.h"
#include "worker/output/result_folder.h"
#include "worker/output/vtk_array.h"
#include "worker/solver/checkpoint_file.h"

namespace cumulo {
namespace {

constexpr char kCloud[] = R"(  <PolyData>
    <Piece NumberOfPoints="%1$d" NumberOfVerts="%1$d">
      <Points>
%2$s      </Points>
      <Verts>
%3$s      </Verts>
      <PointData Scalars="age" Vectors="velocity">
%4$s      </PointData>
    </Piece>
  </PolyData>
)";

constexpr char kParticleColumns[] =
    "id,fate,surface,release_time,residence_time,x,y,z,velocity_x,velocity_y,velocity_z\n";

void AddParticleRow(size_t id, const ParticleRecord& particle, const std::string& surface,
                    std::string& rows) {
  absl::StrAppend(&rows, id, particle.fate == Fate::kGone ? ",gone," : ",deposited,",
                  CsvText(surface));
  for (const double value : std::initializer_list<double>{
           particle.release_time, particle.age, particle.point.x, particle.point.y,
           particle.point.z, particle.velocity[0], particle.velocity[1], particle.velocity[2]}) {
    absl::StrAppend(&rows, ",", CsvNumber(value));
  }
  rows += '\n';
}

}  // namespace

absl::Status WriteParticleCloud(const Census& census, bool compressed,
                                const std::filesystem::path& path) {
  std::vector<int> ids;
  std::vector<Vec3> points;
  std::vector<Vector<float>> velocities;
  std::vector<float> ages;
  std::vector<uint8_t> deposited;
  for (int id = 0; id < std::ssize(census); ++id) {
    const ParticleRecord& particle = census[id];
    if (particle.fate == Fate::kGone) continue;
    ids.push_back(id);
    points.push_back(particle.point);
    velocities.push_back(particle.velocity);
    ages.push_back(static_cast<float>(particle.age));
    deposited.push_back(particle.fate == Fate::kDeposited ? 1 : 0);
  }
  std::vector<int> counting(ids.size() + 1);
  std::iota(counting.begin(), counting.end(), 0);

  VtkFile file("PolyData", compressed);
  const std::string places = file.Add("points", "Float64", 3, AsBytes<Vec3>(points));
  std::string vertices =
      file.Add("connectivity", "Int32", 1, AsBytes<int>(std::span(counting).first(ids.size())));
  vertices += file.Add("offsets", "Int32", 1, AsBytes<int>(std::span(counting).subspan(1)));
  std::string values = file.Add("id", "Int32", 1, AsBytes<int>(ids));
  values += file.Add("velocity", "Float32", 3, AsBytes<Vector<float>>(velocities));
  values += file.Add("age", "Float32", 1, AsBytes<float>(ages));
  values += file.Add("deposited", "UInt8", 1, AsBytes<uint8_t>(deposited));
  return WriteWhole(path,
                    file.Pieces(absl::StrFormat(kCloud, ids.size(), places, vertices, values)));
}

absl::Status WriteParticleTable(const Census& census, const std::vector<std::string>& surfaces,
                                const std::filesystem::path& path) {
  constexpr size_t kRowsInPiece = 1 << 14;
  std::vector<std::string> rows((census.size() + kRowsInPiece - 1) / kRowsInPiece);
  tbb::parallel_for(size_t{0}, rows.size(), [&](size_t piece) {
    for (size_t id = piece * kRowsInPiece; id < std::min((piece + 1) * kRowsInPiece, census.size());
         ++id) {
      if (census[id].fate == Fate::kInside) continue;
      AddParticleRow(id, census[id], surfaces[census[id].patch], rows[piece]);
    }
  });
  std::vector<std::string_view> pieces = {kParticleColumns};
  pieces.insert(pieces.end(), rows.begin(), rows.end());
  return WriteWhole(path, pieces);
}

}  // namespace cumulo
