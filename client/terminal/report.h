#pragma once

#include <string>
#include <vector>

#include "cumulo/v1/job.pb.h"

namespace cumulo {

// A job's state, speed and results, as tables for a person to read.
std::string DescribeJob(const v1::Job& job);

// A table with a row for each job.
std::string DescribeJobs(const std::vector<v1::Job>& jobs);

}  // namespace cumulo
