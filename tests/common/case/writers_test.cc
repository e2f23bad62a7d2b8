#include <google/protobuf/util/message_differencer.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "common/case/case_file.h"
#include "common/case/json.h"
#include "cumulo/v1/summary.pb.h"
#include "tests/common/case/cases.h"

namespace cumulo {
namespace {

using ::testing::HasSubstr;

void ExpectToReadBack(const v1::Case& spec) {
  for (const std::string& text : {CaseToYaml(spec), MessageToJson(spec)}) {
    const v1::Case read = Must(CaseFile::Parse(text, "written")).spec();
    EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(read, spec)) << text;
  }
}

TEST(CaseToYaml, WritesAsAPersonWould) {
  const std::string yaml =
      CaseToYaml(Channel({"fluid.kinematic_viscosity=1e-5", "solver.collision=cumulant"}));
  for (const char* line :
       {"  max: [2, 0.5]\n", "  y_min: wall\n", "  fields: none\n", "velocity: [\"u * y\", 0]\n",
        "  collision: cumulant\n", "  kinematic_viscosity: 1.0e-05\n", "  - name: post\n"}) {
    EXPECT_THAT(yaml, HasSubstr(line));
  }
}

TEST(CaseToYaml, ReadsBackEveryKindOfSetting) {
  ExpectToReadBack(Channel());
  ExpectToReadBack(Channel(
      {"domain.periodic=y", "boundaries.y_min=null", "boundaries.y_max=null", "reference={}",
       "boundaries.x_max.outlet.pressure=0", "output.fields.every=0.1", "parameters.no=1",
       "initial={velocity: ['max(x, y)', 'x > 1 ? 1 : 0'], pressure: u}", "bodies[0].surface=wall",
       "bodies[0].mesh={file: 'a b.stl', units: in, rotate: [{axis: -y, degrees: 0}]}"}));
}

TEST(CaseToYaml, ReadsBackAnyName) {
  v1::Case spec = Channel();
  for (const char* name : {"null", "~", "12", "a: b", "# c", "'\"\\", "[x]", "*a", "-", "a\u00a0b",
                           "Gebäude 🚗", "a\u0085b"}) {
    spec.set_name(name);
    ExpectToReadBack(spec);
  }
}

TEST(CaseToYaml, ReadsBackAnyNumber) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  v1::Case spec = Channel();
  for (int i = 0; i < 250; ++i) {
    (*spec.mutable_parameters())["p" + std::to_string(i)] =
        uniform(random) * std::pow(10, 300 * uniform(random));
  }
  ExpectToReadBack(spec);
}

TEST(MessageToJson, WritesZerosAndLeavesOutWhatIsUndefined) {
  v1::Summary summary;
  summary.set_state(v1::Summary::SUCCEEDED);
  summary.set_name("a \"b\"\n\xff");
  summary.set_cells(9007199254740993);
  summary.set_time(0);
  summary.set_mlups(NAN);
  (*summary.mutable_labels())["z"] = "1";
  (*summary.mutable_labels())["a"] = "2";
  (*summary.mutable_bodies())["car"].mutable_force_x()->set_mean(0.1);
  EXPECT_EQ(MessageToJson(summary), R"({
  "id": "",
  "name": "a \"b\"\n",
  "labels": {
    "a": "2",
    "z": "1"
  },
  "state": "SUCCEEDED",
  "attempts": 0,
  "warnings": [],
  "cells": 9007199254740993,
  "levels": [],
  "time": 0.0,
  "bodies": {
    "car": {
      "force_x": {
        "last": 0.0,
        "mean": 0.1
      },
      "min": [],
      "max": [],
      "open_ends": [],
      "scalar_flux": {},
      "surface_value": {}
    }
  },
  "boundaries": {},
  "probes": {},
  "zones": {},
  "particles": {},
  "scalars": {},
  "kernels": {}
}
)");
}

}  // namespace
}  // namespace cumulo
