#pragma once

#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"
#include "cumulo/v1/lease_service.pb.h"
#include "server/store/blob_store.h"

namespace cumulo {

// What a request must pass before it reaches the queue. A wrong request is InvalidArgument, and one
// that names a blob which is not stored is FailedPrecondition.
absl::Status CheckSubmission(const v1::SubmitJobRequest& request, const BlobStore& blobs);
absl::Status CheckReport(const v1::ReportRequest& report, const BlobStore& blobs);

}  // namespace cumulo
