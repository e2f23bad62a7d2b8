#pragma once

#include <string>

#include "cumulo/v1/job_service.pb.h"

namespace cumulo {

// A request for a small, valid case.
v1::SubmitJobRequest SmallJob(const std::string& name = "small");
// The same with a mesh.
v1::SubmitJobRequest MeshJob(const std::string& digest);

}  // namespace cumulo
