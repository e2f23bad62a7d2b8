#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"
#include "server/store/database.h"
#include "server/store/records.pb.h"

namespace cumulo {

using store::EventBatch;
using store::JobRecord;
using store::Need;

// Jobs, newest first.
struct JobPage {
  std::vector<JobRecord> records;
  // The `before` of the next page, if there is one.
  std::optional<int64_t> next;
};

// Which queued jobs a worker can take.
struct Offer {
  v1::DeviceKind device = v1::DEVICE_KIND_UNSPECIFIED;
  int64_t bytes = 0;
  // It leaves the jobs for any device that need no more than this.
  int64_t leaves_bytes = -1;
};

// The most memory that a worker has had, by kind of device.
using DeviceSizes = std::map<v1::DeviceKind, int64_t>;

// The tables, inside a transaction. All their SQL is here, and none of the queue's rules. Times are
// in microseconds since 1970.
class JobTables {
 public:
  using Records = std::vector<JobRecord>;

  enum class Order { kPriorityThenAge, kPriorityThenWork, kAge };
  enum class Role { kInput, kCheckpoint };

  explicit JobTables(Database& database) : database_(database) {}

  // Gives the job its number, and no state: an Update must follow.
  absl::Status Insert(JobRecord& record, const v1::Case& spec);
  absl::Status Update(const JobRecord& record);
  // Brings lists and the queue up to date with a job that has entered a state, or the same anew.
  absl::Status ChangeState(const JobRecord& record, v1::Summary::State earlier);
  absl::Status Remove(const JobRecord& record);

  // NotFound if there is no such job.
  absl::StatusOr<JobRecord> Get(const std::string& id);
  // As submitted.
  absl::StatusOr<v1::Case> GetCase(const JobRecord& record);
  absl::StatusOr<std::optional<JobRecord>> FindByRequest(const std::string& request_id);
  absl::StatusOr<Records> Running();
  absl::StatusOr<Records> RunningOn(const std::string& worker_id);
  absl::StatusOr<Records> EndedBefore(int64_t time, int64_t limit);
  absl::StatusOr<int64_t> CountInState(v1::Summary::State state);
  // At most `limit` jobs that pass the filters, and fewer if they are large. The first page is
  // before INT64_MAX.
  absl::StatusOr<JobPage> List(const v1::ListJobsRequest& filters, int64_t before, int limit);

  // Checks rank above every priority.
  absl::StatusOr<std::optional<JobRecord>> FirstQueued(const Offer& offer, Order order);
  // The queued jobs that ask for exactly this kind of device, with more memory than `bytes`.
  absl::StatusOr<Records> QueuedAbove(v1::DeviceKind device, int64_t bytes);

  absl::Status AppendEvents(const JobRecord& record, const EventBatch& batch);
  // The events after a sequence number, or as many as suit one message.
  absl::StatusOr<EventBatch> ReadEvents(const JobRecord& record, int64_t after);

  absl::Status PutFile(const JobRecord& record, const v1::ResultFile& file, int64_t epoch);
  absl::Status RemoveFilesAfter(const JobRecord& record, int64_t epoch);
  // By name.
  absl::StatusOr<std::vector<v1::ResultFile>> GetFiles(const JobRecord& record);
  absl::Status SetBlobs(const JobRecord& record, Role role,
                        const std::vector<std::string>& digests);
  // As a file, an input or a checkpoint of any job.
  absl::StatusOr<bool> UsesBlob(const std::string& digest);

  // Writes nothing if a device as large has been noted after `fresh`.
  absl::Status NoteDevice(const v1::Worker& worker, int64_t now, int64_t fresh);
  absl::Status ForgetDevicesBefore(int64_t time);
  absl::StatusOr<DeviceSizes> KnownDevices();

 private:
  absl::Status AddTag(const std::string& tag, int64_t job);
  absl::Status RemoveTag(const std::string& tag, int64_t job);
  absl::StatusOr<int64_t> CountTag(const std::string& tag);

  Database& database_;
};

}  // namespace cumulo
