#include "tests/server/requests.h"

#include "common/case/case_file.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

constexpr char kSmallCase[] = R"(
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.0625, periodic: [x, y, z]}
fluid: {density: 1, kinematic_viscosity: 0.01}
initial: {velocity: [1, 0, 0]}
time: {end: 0.1}
)";

}  // namespace

v1::SubmitJobRequest SmallJob(const std::string& name) {
  v1::SubmitJobRequest request;
  *request.mutable_case_() = Must(CaseFile::Parse(kSmallCase, "small.yaml")).spec();
  request.mutable_case_()->set_name(name);
  return request;
}

v1::SubmitJobRequest MeshJob(const std::string& digest) {
  v1::SubmitJobRequest request = SmallJob();
  v1::Body& body = *request.mutable_case_()->add_bodies();
  body.set_name("car");
  body.mutable_mesh()->set_file("car.stl");
  body.mutable_mesh()->set_digest(digest);
  return request;
}

}  // namespace cumulo
