#pragma once

#include <memory>

#include "server/queue/job_queue.h"
#include "server/store/blob_store.h"

namespace grpc {
class Service;
}

namespace cumulo {

// The services of cumulo.v1. Their arguments must outlive them.
std::unique_ptr<grpc::Service> MakeBlobService(const BlobStore& blobs, int64_t largest_blob);
std::unique_ptr<grpc::Service> MakeJobService(JobQueue& queue, const BlobStore& blobs);
std::unique_ptr<grpc::Service> MakeLeaseService(JobQueue& queue, const BlobStore& blobs);

}  // namespace cumulo
