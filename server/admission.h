#pragma once

#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"
#include "cumulo/v1/lease_service.pb.h"
#include "server/store/blob_store.h"
#include "server/store/job_tables.h"

namespace cumulo {

// What a request must pass before it reaches the queue. A wrong request is InvalidArgument, and one
// that names a blob which is not stored is FailedPrecondition. The blobs that it names are claimed.

// Returns what the job asks of a worker.
absl::StatusOr<Need> CheckSubmission(const v1::SubmitJobRequest& request, const BlobStore& blobs);
absl::Status CheckResume(const v1::ResumeJobRequest& request);
absl::Status CheckFilters(const v1::ListJobsRequest& request);
absl::Status CheckWorker(const v1::Worker& worker);
absl::Status CheckReport(const v1::ReportRequest& report, const BlobStore& blobs);

}  // namespace cumulo
