#include "common/service/blob_client.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <grpcpp/channel.h>

#include "common/service/files.h"
#include "common/service/rpc_status.h"
#include "common/service/stoppable_context.h"
#include "cumulo/v1/blob_service.grpc.pb.h"

namespace cumulo {
namespace {

using Stub = v1::BlobService::Stub;

absl::StatusOr<bool> IsMissing(Stub& stub, const std::string& digest, const std::stop_token& stop) {
  StoppableContext context(stop);
  v1::FindMissingBlobsRequest request;
  request.add_digests(digest);
  v1::FindMissingBlobsResponse response;
  CUMULO_RETURN_IF_ERROR(FromRpcStatus(stub.FindMissingBlobs(&context, request, &response)));
  return !response.digests().empty();
}

absl::Status Send(Stub& stub, const Descriptor& file, const std::filesystem::path& path,
                  const std::string& digest, const std::stop_token& stop) {
  StoppableContext context(stop);
  v1::UploadBlobResponse response;
  const auto stream = stub.UploadBlob(&context, &response);
  v1::UploadBlobRequest request;
  request.set_digest(digest);
  bool open = true;
  absl::Status read = ReadInChunks(file, path, [&](std::string_view chunk) {
    request.set_data(chunk.data(), chunk.size());
    open = stream->Write(request);
    return open ? absl::OkStatus() : absl::UnavailableError("the server ended the upload");
  });
  const bool unreadable = open && !read.ok();
  if (unreadable) context.TryCancel();
  stream->WritesDone();
  const absl::Status sent = FromRpcStatus(stream->Finish());
  return unreadable || sent.ok() ? read : sent;
}

}  // namespace

absl::StatusOr<Blob> BlobClient::Upload(const std::filesystem::path& file,
                                        const std::stop_token& stop) const {
  CUMULO_ASSIGN_OR_RETURN(const Descriptor opened, Descriptor::Open(file, O_RDONLY));
  Digester digester;
  CUMULO_RETURN_IF_ERROR(ReadInChunks(opened, file, [&](std::string_view chunk) {
    digester.Add(chunk);
    return stop.stop_requested() ? absl::CancelledError("stopped") : absl::OkStatus();
  }));
  Blob blob = digester.Finish();
  Stub stub(channel_);
  CUMULO_ASSIGN_OR_RETURN(const bool missing, IsMissing(stub, blob.digest, stop));
  if (missing) CUMULO_RETURN_IF_ERROR(Send(stub, opened, file, blob.digest, stop));
  return blob;
}

absl::Status BlobClient::Download(const std::string& digest, const std::filesystem::path& file,
                                  const std::stop_token& stop) const {
  const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
  CUMULO_RETURN_IF_ERROR(MakeFolder(folder));
  CUMULO_ASSIGN_OR_RETURN(PendingFile pending, PendingFile::Create(folder));
  StoppableContext context(stop);
  v1::DownloadBlobRequest request;
  request.set_digest(digest);
  Stub stub(channel_);
  const auto stream = stub.DownloadBlob(&context, request);
  Digester digester;
  absl::Status written;
  for (v1::DownloadBlobResponse part; stream->Read(&part);) {
    written.Update(digester.AddDuring(part.data(), [&] { return pending.Append(part.data()); }));
    if (!written.ok()) context.TryCancel();
  }
  written.Update(FromRpcStatus(stream->Finish()));
  if (!absl::IsDataLoss(written)) CUMULO_RETURN_IF_ERROR(written);
  if (!written.ok() || digester.Finish().digest != digest) {
    return absl::DataLossError(absl::StrCat("the server's copy of ", file.filename().string(),
                                            " is damaged: it does not match its digest ", digest));
  }
  return pending.RenameTo(file);
}

}  // namespace cumulo
