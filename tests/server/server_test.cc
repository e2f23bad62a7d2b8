#include <google/protobuf/descriptor.h>
#include <grpcpp/channel.h>
#include <prometheus/text_serializer.h>

#include <future>

#include "common/service/blob_client.h"
#include "common/service/rpc_status.h"
#include "cumulo/v1/job_service.grpc.pb.h"
#include "cumulo/v1/lease_service.grpc.pb.h"
#include "tests/server/events.h"
#include "tests/server/test_server.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

using testing::HasSubstr;

// A first report under the next lease.
v1::ReportRequest AcquireJob(const TestServer& server) {
  grpc::ClientContext context;
  v1::AcquireLeaseRequest request;
  request.mutable_worker()->set_id("worker");
  request.mutable_worker()->set_device("cpu");
  request.mutable_worker()->set_memory_bytes(1'000'000'000);
  v1::AcquireLeaseResponse response;
  Must(FromRpcStatus(
      v1::LeaseService::Stub(server.channel()).AcquireLease(&context, request, &response)));
  v1::ReportRequest report;
  *report.mutable_lease() = response.lease();
  report.set_number(1);
  return report;
}

absl::Status Send(const TestServer& server, const v1::ReportRequest& report) {
  grpc::ClientContext context;
  v1::ReportResponse response;
  return FromRpcStatus(
      v1::LeaseService::Stub(server.channel()).Report(&context, report, &response));
}

TEST(Server, HandsAJobToAWaitingWorkerAndItsNewsToAWatcher) {
  const TestServer server("127.0.0.1:0");
  auto acquired = std::async(std::launch::async, [&] { return AcquireJob(server); });
  const std::string id = Must(server.Submit(SmallJob()));
  auto watched = std::async(std::launch::async, [&] { return Must(server.Watch(id)); });
  v1::ReportRequest report = acquired.get();
  report.add_samples()->set_step(5);
  report.set_outcome(v1::ReportRequest::OUTCOME_SUCCEEDED);
  Must(Send(server, report));
  EXPECT_EQ(Story(watched.get()), "QUEUED RUNNING on:cpu 5 SUCCEEDED");
}

TEST(Server, RefusesABadCaseAndNamesTheField) {
  const TestServer server;
  v1::SubmitJobRequest request = SmallJob();
  request.mutable_case_()->mutable_fluid()->set_density(-1);
  EXPECT_EQ(FieldOf(server.Submit(request).status()), "fluid.density");

  request = SmallJob();
  v1::Case::GetReflection()->MutableUnknownFields(request.mutable_case_())->AddVarint(999, 1);
  EXPECT_THAT(server.Submit(request), FailsWith("update the server"));

  request = SmallJob();
  (*request.mutable_labels())["note"] = std::string(2000, 'x');
  EXPECT_THAT(server.Submit(request), FailsWith("at most 1024 bytes"));

  request = SmallJob();
  request.mutable_options()->set_wall_time_limit(-1);
  EXPECT_THAT(server.Submit(request), FailsWith("wall-time limit"));
}

TEST(Server, NeedsEachMeshUploaded) {
  const TestServer server;
  EXPECT_EQ(FieldOf(server.Submit(MeshJob("")).status()), "bodies[0].mesh.digest");
  EXPECT_TRUE(absl::IsFailedPrecondition(server.Submit(MeshJob(DigestOf("solid"))).status()));
  const TestFolder folder;
  Must(BlobClient(server.channel()).Upload(folder.Write("car.stl", "solid")));
  Must(server.Submit(MeshJob(DigestOf("solid"))));
}

TEST(Server, RefusesResultFilesThatAClientCouldNotFetchSafely) {
  const TestServer server;
  const std::string id = Must(server.Submit(SmallJob()));
  v1::ReportRequest report = AcquireJob(server);
  v1::ResultFile& file = *report.add_files();
  file.set_name("forces.csv");
  file.set_digest(DigestOf("time"));
  file.set_size(4);
  EXPECT_THAT(Send(server, report), FailsWith("upload it first"));
  const TestFolder folder;
  Must(BlobClient(server.channel()).Upload(folder.Write("a", "time")));
  file.set_name("../forces.csv");
  EXPECT_THAT(Send(server, report), FailsWith("not a plain relative path"));
  EXPECT_EQ(Must(server.Get(id)).files_size(), 0);
}

TEST(Server, KnowsNoOtherJobs) {
  const TestServer server;
  EXPECT_TRUE(absl::IsNotFound(server.Get("").status()));
  EXPECT_TRUE(absl::IsNotFound(server.Watch("' OR 1=1").status()));
}

TEST(Server, AStalledWatcherHoldsNobodyUp) {
  const TestServer server;
  const std::string id = Must(server.Submit(SmallJob()));
  grpc::ClientContext context;
  v1::WatchJobRequest request;
  request.set_id(id);
  v1::JobService::Stub stub(server.channel());
  const auto never_read = stub.WatchJob(&context, request);

  // Far more than gRPC buffers for a stream.
  constexpr int kReports = 80;
  v1::ReportRequest report = AcquireJob(server);
  report.add_samples()->add_probes()->set_name(std::string(300'000, 'p'));
  for (int number = 1; number <= kReports; ++number) {
    report.set_number(number);
    report.mutable_samples(0)->set_step(number);
    if (number == kReports) report.set_outcome(v1::ReportRequest::OUTCOME_SUCCEEDED);
    Must(Send(server, report));
  }
  int64_t sequence = 0;
  for (const v1::Event& event : Must(server.Watch(id))) EXPECT_EQ(event.sequence(), ++sequence);
  EXPECT_EQ(sequence, kReports + 4);
}

TEST(Server, TakesAJobBackFromASilentWorker) {
  const TestServer server("", std::chrono::milliseconds(200));
  const std::string id = Must(server.Submit(SmallJob()));
  const v1::ReportRequest late = AcquireJob(server);
  Must(server.Watch(id, [](const v1::Event& event) {
    return event.sequence() > 1 && event.state() == v1::Summary::QUEUED;
  }));
  EXPECT_TRUE(absl::IsAborted(Send(server, late)));
}

TEST(Server, AWatchLastsThroughAPauseAndEndsWithItsJob) {
  const TestServer server;
  const std::string id = Must(server.Submit(SmallJob()));
  Must(server.Pause(id));
  const auto watched = server.Watch(id, [&](const v1::Event& event) {
    if (event.state() == v1::Summary::PAUSED) Must(server.Delete(id));
    return false;
  });
  EXPECT_TRUE(absl::IsNotFound(watched.status()));
}

TEST(Server, DeletesOldJobsAndThenTheirBlobs) {
  TestServer server;
  const TestFolder folder;
  const Blob mesh = Must(BlobClient(server.channel()).Upload(folder.Write("car.stl", "solid")));
  const std::string id = Must(server.Submit(MeshJob(mesh.digest)));
  Must(server.Cancel(id));
  server.Stop();
  server.options().retention = {std::chrono::seconds(1), std::chrono::seconds(1)};
  server.Start();
  while (std::filesystem::exists(server.options().data / "blobs" / mesh.digest)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  EXPECT_TRUE(absl::IsNotFound(server.Get(id).status()));
}

TEST(Server, SharesNeitherAPortNorASocket) {
  for (const char* listen : {"127.0.0.1:0", ""}) {
    const TestServer first(listen);
    const TestFolder folder;
    ServerOptions options;
    options.data = folder.path();
    options.listen = first.server().address();
    EXPECT_THAT(Server::Start(options), FailsWith("is taken"));
    Must(first.Submit(SmallJob()));
  }
}

// Reflection answers from this pool.
TEST(Server, CanDescribeEveryService) {
  const TestServer server;
  for (const char* name : {"cumulo.v1.BlobService", "cumulo.v1.JobService",
                           "cumulo.v1.LeaseService", "grpc.health.v1.Health"}) {
    EXPECT_NE(google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(name), nullptr)
        << name;
  }
}

TEST(Server, CountsJobs) {
  const TestServer server;
  for (int i = 0; i < 3; ++i) Must(server.Submit(SmallJob()));
  for (const auto outcome :
       {v1::ReportRequest::OUTCOME_GIVEN_BACK, v1::ReportRequest::OUTCOME_SUCCEEDED}) {
    v1::ReportRequest report = AcquireJob(server);
    report.set_outcome(outcome);
    Must(Send(server, report));
  }
  EXPECT_THAT(prometheus::TextSerializer().Serialize(server.server().metrics().Collect()),
              AllOf(HasSubstr("cumulo_jobs_submitted_total 3\n"),
                    HasSubstr("cumulo_jobs_requeued_total{cause=\"given_back\"} 1\n"),
                    HasSubstr("cumulo_jobs_finished_total{state=\"succeeded\"} 1\n"),
                    HasSubstr("cumulo_queue_wait_seconds_count 2\n"),
                    HasSubstr("cumulo_workers{state=\"idle\"} 1\n"),
                    HasSubstr("cumulo_jobs{state=\"queued\"} 2\n")));
}

}  // namespace
}  // namespace cumulo
