#include <absl/strings/str_cat.h>

#include "cumulo/v1/blob_service.grpc.pb.h"
#include "server/rpc/reply.h"
#include "server/rpc/services.h"

namespace cumulo {
namespace {

using UploadStream = grpc::ServerReader<v1::UploadBlobRequest>;

// Passes an upload's bytes to `sink`, and returns the digest that it claims.
absl::StatusOr<std::string> Receive(const grpc::ServerContext& context, UploadStream& stream,
                                    int64_t largest, ChunkSink sink) {
  std::string digest;
  int64_t size = 0;
  for (v1::UploadBlobRequest part; stream.Read(&part);) {
    if (!part.digest().empty()) {
      CUMULO_RETURN_IF_ERROR(CheckDigest(part.digest()));
      digest = part.digest();
    }
    size += std::ssize(part.data());
    if (size > largest) {
      return absl::InvalidArgumentError(absl::StrCat("a file takes at most ", largest, " bytes"));
    }
    CUMULO_RETURN_IF_ERROR(sink(part.data()));
  }
  if (context.IsCancelled()) return CallerLeft();
  return digest;
}

class BlobService final : public v1::BlobService::Service {
 public:
  BlobService(const BlobStore& blobs, int64_t largest) : blobs_(blobs), largest_(largest) {}

  grpc::Status FindMissingBlobs(grpc::ServerContext*, const v1::FindMissingBlobsRequest* request,
                                v1::FindMissingBlobsResponse* response) override {
    for (const std::string& digest : request->digests()) {
      const absl::StatusOr<bool> sound = blobs_.IsSound(digest);
      if (!sound.ok()) return ToRpcStatus(sound.status());
      if (!*sound) response->add_digests(digest);
    }
    return grpc::Status::OK;
  }

  grpc::Status UploadBlob(grpc::ServerContext* context, UploadStream* stream,
                          v1::UploadBlobResponse* response) override {
    const absl::StatusOr<Blob> blob =
        blobs_.Write([&](ChunkSink sink) { return Receive(*context, *stream, largest_, sink); });
    if (!blob.ok()) return ToRpcStatus(blob.status());
    response->set_digest(blob->digest);
    response->set_size(blob->size);
    return grpc::Status::OK;
  }

  grpc::Status DownloadBlob(grpc::ServerContext*, const v1::DownloadBlobRequest* request,
                            grpc::ServerWriter<v1::DownloadBlobResponse>* stream) override {
    v1::DownloadBlobResponse part;
    return ToRpcStatus(blobs_.Read(request->digest(), [&](std::string_view chunk) {
      part.set_data(chunk.data(), chunk.size());
      return stream->Write(part) ? absl::OkStatus() : CallerLeft();
    }));
  }

 private:
  const BlobStore& blobs_;
  int64_t largest_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeBlobService(const BlobStore& blobs, int64_t largest_blob) {
  return std::make_unique<BlobService>(blobs, largest_blob);
}

}  // namespace cumulo
