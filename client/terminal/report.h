#pragma once

#include <string>
#include <vector>

#include "cumulo/v1/job_service.pb.h"

namespace cumulo {

// A job's state, speed and results, as tables for a person to read.
std::string DescribeJob(const v1::Job& job);

// A line, such as "Job 1f2e is PAUSED at step 1,200 of 5,000".
std::string DescribeState(const v1::Job& job);

std::string DescribeReference(const v1::Reference& reference);

// A table with a row for each worker.
std::string DescribeWorkers(const v1::ListWorkersResponse& listed);

// A table with a row for each job.
std::string DescribeJobs(const std::vector<v1::Job>& jobs);

}  // namespace cumulo
