#pragma once

#include <string>

#include "cumulo/v1/job.pb.h"

namespace cumulo {

// What a check job has found, as tables for a person to read.
std::string DescribeCheck(const v1::Job& job);

}  // namespace cumulo
