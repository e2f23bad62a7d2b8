#pragma once

#include <string>

#include "common/service/case_inputs.h"
#include "common/status.h"
#include "server/store/job_tables.h"

namespace cumulo {

// Whether a file of a case is named by a job's id, for the server to find.
bool NamesAJob(const NamedFile& file, const std::string& digest);

// Stores a new job with its case, and holds on to the blobs that the case needs.
absl::Status InsertJob(JobTables& tables, JobRecord& record, const v1::Case& spec);

// The case that a job runs: as submitted, with its present end time and every digest.
absl::StatusOr<v1::Case> CaseOf(JobTables& tables, const JobRecord& record);

}  // namespace cumulo
