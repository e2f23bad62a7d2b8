#include "server/rpc/methods.h"

#include <algorithm>
#include <iterator>

namespace cumulo {
namespace {

constexpr Method kMethods[] = {
    {"/cumulo.v1.JobService/SubmitJob", kClients},
    {"/cumulo.v1.JobService/GetJob", kClients},
    {"/cumulo.v1.JobService/ListJobs", kClients},
    {"/cumulo.v1.JobService/WatchJob", kClients},
    {"/cumulo.v1.JobService/CancelJob", kClients},
    {"/cumulo.v1.JobService/PauseJob", kClients},
    {"/cumulo.v1.JobService/ResumeJob", kClients},
    {"/cumulo.v1.JobService/DeleteJob", kClients},
    {"/cumulo.v1.JobService/ListWorkers", kClients},

    {"/cumulo.v1.LeaseService/AcquireLease", kWorkers},
    {"/cumulo.v1.LeaseService/Report", kWorkers},

    {"/cumulo.v1.BlobService/FindMissingBlobs", kClientsAndWorkers},
    {"/cumulo.v1.BlobService/UploadBlob", kClientsAndWorkers},
    {"/cumulo.v1.BlobService/DownloadBlob", kClientsAndWorkers},

    {"/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", kClientsAndWorkers},
    {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", kClientsAndWorkers},
    {"/grpc.health.v1.Health/Watch", kClientsAndWorkers},
    // The probes of load balancers and Kubernetes carry no token.
    {"/grpc.health.v1.Health/Check", {}, /*is_public=*/true},
};

constexpr Method kUnknown{"/unknown", {}};

}  // namespace

const Method& FindMethod(std::string_view path) {
  const Method* found = std::ranges::find(kMethods, path, &Method::path);
  return found == std::end(kMethods) ? kUnknown : *found;
}

}  // namespace cumulo
