#include "common/case/case_file.h"
#include "common/case/wind_tunnel.h"
#include "tests/worker/geometry/meshes.h"

namespace cumulo {
namespace {

std::filesystem::path Examples() { return CUMULO_EXAMPLES; }

TEST(Examples, AreDescribedAndLoadWithoutWarnings) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(Examples())) {
    if (!entry.is_directory()) continue;
    ++count;
    const auto file = entry.path() / entry.path().filename().concat(".yaml");
    EXPECT_THAT(Contents(file), testing::StartsWith("# ")) << file;
    v1::Case spec = Must(CaseFile::Read(file)).spec();
    InputFiles files;
    for (v1::Body& body : *spec.mutable_bodies()) {
      if (!body.has_mesh()) continue;
      body.mutable_mesh()->set_digest(body.name());
      files[body.name()] = entry.path() / body.mesh().file();
    }
    if (spec.has_wind_tunnel())
      spec = Must(SpellOutWindTunnel(spec, Must(MeasureBodies(spec, files))));
    EXPECT_TRUE(Must(LoadScene(spec, files)).warnings.empty()) << file;
  }
  EXPECT_GE(count, 5);
}

TEST(Examples, TheAhmedBodyHasThePublishedSize) {
  const Scene scene = Must(LoadFile("ahmed.stl", Contents(Examples() / "ahmed/ahmed.stl")));
  const Shape& car = *scene.shapes[0];
  EXPECT_LT(Norm(car.bounds().max - car.bounds().min - Vec3{1.044, 0.389, 0.338}), 1e-4);
  EXPECT_NEAR(MeasureOutline(scene, CaseWith({}), {1, 0, 0}, {0, 0, 1}).area,
              0.389 * 0.288 + 2 * 0.03 * 0.05, 2e-5);
  const auto roof = [&](double x) { return 1 - car.FirstHit({x, 0, 1}, {x, 0, 0})->fraction; };
  EXPECT_NEAR((roof(0.9) - roof(1)) / 0.1, 0.46631, 1e-4);  // The tangent of 25 degrees.
}

}  // namespace
}  // namespace cumulo
