// `cumulo fetch` of a job with one large result, which this program delivers as a worker would.

#include <algorithm>
#include <thread>

#include "common/service/blob_client.h"
#include "common/service/channel.h"
#include "cumulo/v1/lease_service.grpc.pb.h"
#include "tests/benchmarks/service/rig.h"

namespace cumulo {
namespace {

namespace fs = std::filesystem;
using Leases = v1::LeaseService::Stub;

constexpr char kResultName[] = "large.bin";

absl::StatusOr<Blob> UploadLargeFile(const Rig& rig, int megabytes) {
  CUMULO_ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(rig.folder()));
  // Nothing on the way compresses, so the bytes do not matter.
  const std::string megabyte(1'000'000, 'x');
  for (int i = 0; i < megabytes; ++i) CUMULO_RETURN_IF_ERROR(file.Append(megabyte));
  CUMULO_ASSIGN_OR_RETURN(const auto channel, OpenChannel(rig.address()));
  const Stopwatch watch;
  CUMULO_ASSIGN_OR_RETURN(Blob blob, BlobClient(channel).Upload(file.path()));
  Print("durable upload", megabytes / watch.seconds(), "MB/s");
  return blob;
}

// Returns the job's id.
absl::StatusOr<std::string> FinishJobWith(const Blob& result, const Rig& rig) {
  Jobs jobs(rig.Connect());
  CUMULO_ASSIGN_OR_RETURN(std::string id, Submit(jobs, SphereJob(16, 1)));
  Leases leases(rig.Connect());
  v1::AcquireLeaseRequest ask;
  ask.mutable_worker()->set_id("benchmark");
  ask.mutable_worker()->set_kind(v1::DEVICE_KIND_CPU);
  ask.mutable_worker()->set_memory_bytes(int64_t{1} << 30);
  CUMULO_ASSIGN_OR_RETURN(const auto lent, Call(leases, &Leases::AcquireLease, ask));
  v1::ReportRequest report;
  *report.mutable_lease() = lent.lease();
  report.set_number(1);
  report.set_outcome(v1::ReportRequest::OUTCOME_SUCCEEDED);
  v1::ResultFile& file = *report.add_files();
  file.set_name(kResultName);
  file.set_digest(result.digest);
  file.set_size(result.size);
  CUMULO_RETURN_IF_ERROR(Call(leases, &Leases::Report, report).status());
  return id;
}

}  // namespace

absl::Status MeasureDownload(const Settings& settings) {
  CUMULO_ASSIGN_OR_RETURN(const Rig rig, Rig::Start(settings));
  CUMULO_ASSIGN_OR_RETURN(const Blob blob, UploadLargeFile(rig, settings.download_mb));
  CUMULO_ASSIGN_OR_RETURN(const std::string id, FinishJobWith(blob, rig));
  const fs::path results = rig.folder() / "results";
  const Stopwatch watch;
  CUMULO_ASSIGN_OR_RETURN(
      const auto fetch,
      StartProgram("cumulo", {"fetch", id, "--server", rig.address(), "-o", results},
                   {.log = rig.folder() / "fetch-log"}));
  double client_peak = 0;
  while (!fetch->ended()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    client_peak = std::max(client_peak, Megabytes(*fetch, "VmHWM"));
  }
  const double seconds = watch.seconds();
  if (std::error_code error;
      std::cmp_not_equal(fs::file_size(results / kResultName, error), blob.size)) {
    return fetch->Failure();
  }
  Print("download", settings.download_mb / seconds, "MB/s");
  Print("peak memory of the server", Megabytes(rig.server(), "VmHWM"), "MB");
  Print("peak memory of the client", client_peak, "MB");
  return absl::OkStatus();
}

}  // namespace cumulo
