#include "server/store/job_tables.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <utility>

namespace cumulo {
namespace {

using Bytes = Database::Bytes;
using Row = Database::Row;
using Records = JobTables::Records;

// Keeps a page well under the 4 MiB that gRPC clients take by default.
constexpr size_t kPageBytes = 1 << 20;

// The message in the first column of each row, for as long as `take` agrees to the row.
template <class Message>
absl::StatusOr<std::vector<Message>> Select(
    Database& database, const std::string& sql, const Database::Parameters& parameters,
    absl::FunctionRef<bool(const Row&)> take = [](const Row&) { return true; }) {
  std::vector<Message> messages;
  bool intact = true;
  CUMULO_RETURN_IF_ERROR(database.Query(sql, parameters, [&](const Row& row) {
    if (!take(row)) return false;
    const std::string_view bytes = row.View(0);
    intact = messages.emplace_back().ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    return intact;
  }));
  if (!intact) return absl::DataLossError("the job database holds a damaged record");
  return messages;
}

template <class Message>
absl::StatusOr<std::optional<Message>> SelectOne(Database& database, const std::string& sql,
                                                 const Database::Parameters& parameters) {
  CUMULO_ASSIGN_OR_RETURN(std::vector<Message> found, Select<Message>(database, sql, parameters));
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::string StateTag(v1::Summary::State state) { return absl::StrCat("state:", state); }

// Of a summary or of a list's filters. The key's length keeps `a=b: c` apart from `a: b=c`.
template <class Message>
std::vector<std::string> NameAndLabelTags(const Message& message) {
  std::vector<std::string> tags;
  if (!message.name().empty()) tags.push_back("name:" + message.name());
  for (const auto& [key, value] : message.labels()) {
    tags.push_back(absl::StrCat("label:", key.size(), ":", key, "=", value));
  }
  return tags;
}

// Walks the jobs with the first tag, and looks the other tags up.
std::string ListQuery(size_t tags) {
  if (tags == 0) {
    return "SELECT record, number FROM jobs WHERE number < $1 ORDER BY number DESC LIMIT $2";
  }
  std::string sql =
      "SELECT (SELECT record FROM jobs WHERE number = lead.job), job FROM tags AS lead "
      "WHERE tag = $3 AND job < $1";
  for (size_t i = 1; i < tags; ++i) {
    absl::StrAppend(&sql, " AND EXISTS (SELECT 1 FROM tags WHERE tag = $", i + 3,
                    " AND job = lead.job)");
  }
  return sql + " ORDER BY job DESC LIMIT $2";
}

}  // namespace

absl::Status JobTables::Insert(JobRecord& record, const v1::Case& spec) {
  const v1::Summary& summary = record.job().summary();
  CUMULO_ASSIGN_OR_RETURN(const int64_t number,
                          database_.Integer("INSERT INTO jobs (id, request_id, record) "
                                            "VALUES ($1, NULLIF($2, ''), '') RETURNING number",
                                            {summary.id(), record.request_id()}));
  record.set_number(number);
  for (const std::string& tag : NameAndLabelTags(summary))
    CUMULO_RETURN_IF_ERROR(AddTag(tag, number));
  return database_.Execute("INSERT INTO cases VALUES ($1, $2)",
                           {number, Bytes{spec.SerializeAsString()}});
}

absl::Status JobTables::Update(const JobRecord& record) {
  return database_.Execute("UPDATE jobs SET record = $2 WHERE number = $1",
                           {record.number(), Bytes{record.SerializeAsString()}});
}

absl::Status JobTables::ChangeState(const JobRecord& record, v1::Summary::State earlier) {
  const v1::Job& job = record.job();
  const v1::Summary::State state = job.summary().state();
  if (earlier != v1::Summary::STATE_UNSPECIFIED) {
    CUMULO_RETURN_IF_ERROR(RemoveTag(StateTag(earlier), record.number()));
  }
  CUMULO_RETURN_IF_ERROR(AddTag(StateTag(state), record.number()));
  CUMULO_RETURN_IF_ERROR(database_.Execute(
      "UPDATE jobs SET holder = CASE WHEN $2 THEN $3 END, ended = NULLIF($4, 0) WHERE number = $1",
      {record.number(), int64_t{state == v1::Summary::RUNNING}, record.worker().id(),
       google::protobuf::util::TimeUtil::TimestampToMicroseconds(job.end_time())}));
  CUMULO_RETURN_IF_ERROR(
      database_.Execute("DELETE FROM waiting WHERE job = $1", {record.number()}));
  if (state != v1::Summary::QUEUED) return absl::OkStatus();
  const Need& need = record.need();
  return database_.Execute(
      "INSERT INTO waiting VALUES ($1, $2, $3, $4, $5)",
      {record.number(), job.options().check_only() ? INT64_MAX : job.priority(),
       static_cast<int64_t>(std::min(need.work(), 1e18)), int64_t{need.device()},
       need.least_bytes()});
}

absl::Status JobTables::Remove(const JobRecord& record) {
  const v1::Summary& summary = record.job().summary();
  std::vector<std::string> tags = NameAndLabelTags(summary);
  tags.push_back(StateTag(summary.state()));
  for (const std::string& tag : tags) CUMULO_RETURN_IF_ERROR(RemoveTag(tag, record.number()));
  for (const char* table : {"cases", "waiting", "events", "files", "uses"}) {
    CUMULO_RETURN_IF_ERROR(database_.Execute(absl::StrCat("DELETE FROM ", table, " WHERE job = $1"),
                                             {record.number()}));
  }
  return database_.Execute("DELETE FROM jobs WHERE number = $1", {record.number()});
}

absl::StatusOr<JobRecord> JobTables::Get(const std::string& id) {
  CUMULO_ASSIGN_OR_RETURN(
      auto record, SelectOne<JobRecord>(database_, "SELECT record FROM jobs WHERE id = $1", {id}));
  if (record) return *std::move(record);
  return absl::NotFoundError(absl::StrCat("there is no job '", absl::CHexEscape(id), "'"));
}

absl::StatusOr<v1::Case> JobTables::GetCase(const JobRecord& record) {
  CUMULO_ASSIGN_OR_RETURN(
      auto spec,
      SelectOne<v1::Case>(database_, "SELECT spec FROM cases WHERE job = $1", {record.number()}));
  if (spec) return *std::move(spec);
  return absl::DataLossError("the job database has lost a job's case");
}

absl::StatusOr<std::optional<JobRecord>> JobTables::FindByRequest(const std::string& request_id) {
  return SelectOne<JobRecord>(database_, "SELECT record FROM jobs WHERE request_id = $1",
                              {request_id});
}

absl::StatusOr<Records> JobTables::Running() {
  return Select<JobRecord>(database_, "SELECT record FROM jobs WHERE holder IS NOT NULL", {});
}

absl::StatusOr<Records> JobTables::RunningOn(const std::string& worker_id) {
  return Select<JobRecord>(database_, "SELECT record FROM jobs WHERE holder = $1", {worker_id});
}

absl::StatusOr<Records> JobTables::EndedBefore(int64_t time, int64_t limit) {
  return Select<JobRecord>(database_, "SELECT record FROM jobs WHERE ended < $1 LIMIT $2",
                           {time, limit});
}

absl::StatusOr<int64_t> JobTables::CountInState(v1::Summary::State state) {
  return CountTag(StateTag(state));
}

absl::StatusOr<JobPage> JobTables::List(const v1::ListJobsRequest& filters, int64_t before,
                                        int limit) {
  std::vector<std::string> tags = NameAndLabelTags(filters);
  if (filters.state() != v1::Summary::STATE_UNSPECIFIED) tags.push_back(StateTag(filters.state()));
  std::multimap<int64_t, std::string_view> rarest_first;
  for (const std::string& tag : tags) {
    CUMULO_ASSIGN_OR_RETURN(const int64_t count, CountTag(tag));
    rarest_first.emplace(count, tag);
  }
  Database::Parameters parameters = {before, int64_t{limit} + 1};
  for (const auto& [count, tag] : rarest_first) parameters.emplace_back(tag);

  JobPage page;
  int rows = 0;
  size_t bytes = 0;
  const auto fits = [&](const Row& row) {
    if (rows++ == limit || bytes > kPageBytes) page.next = row.Integer(1) + 1;
    bytes += row.View(0).size();
    return !page.next;
  };
  CUMULO_ASSIGN_OR_RETURN(page.records,
                          Select<JobRecord>(database_, ListQuery(tags.size()), parameters, fits));
  return page;
}

absl::StatusOr<std::optional<JobRecord>> JobTables::FirstQueued(const Offer& offer, Order order) {
  constexpr const char* kOrders[] = {"priority DESC, job", "priority DESC, work, job", "job"};
  // Each + keeps SQLite from choosing the index by need, and then sorting the whole queue.
  return SelectOne<JobRecord>(
      database_,
      absl::StrCat("SELECT record FROM jobs WHERE number = (SELECT job FROM waiting "
                   "WHERE +bytes <= $2 AND (+device = $1 OR +device = 0 AND +bytes > $3) ORDER BY ",
                   kOrders[static_cast<int>(order)], " LIMIT 1)"),
      {int64_t{offer.device}, offer.bytes, offer.leaves_bytes});
}

absl::StatusOr<Records> JobTables::QueuedAbove(v1::DeviceKind device, int64_t bytes) {
  return Select<JobRecord>(
      database_,
      "SELECT record FROM waiting JOIN jobs ON number = job WHERE device = $1 AND bytes > $2",
      {int64_t{device}, bytes});
}

absl::Status JobTables::AppendEvents(const JobRecord& record, const EventBatch& batch) {
  if (batch.events().empty()) return absl::OkStatus();
  return database_.Execute(
      "INSERT INTO events VALUES ($1, $2, $3)",
      {record.number(), batch.events().rbegin()->sequence(), Bytes{batch.SerializeAsString()}});
}

absl::StatusOr<EventBatch> JobTables::ReadEvents(const JobRecord& record, int64_t after) {
  size_t bytes = 0;
  const auto fits = [&](const Row& row) {
    return std::exchange(bytes, bytes + row.View(0).size()) < kPageBytes;
  };
  CUMULO_ASSIGN_OR_RETURN(
      std::vector<EventBatch> batches,
      Select<EventBatch>(
          database_,
          "SELECT batch FROM events WHERE job = $1 AND last_sequence > $2 ORDER BY last_sequence",
          {record.number(), after}, fits));
  EventBatch joined;
  for (EventBatch& batch : batches) {
    for (v1::Event& event : *batch.mutable_events()) {
      if (event.sequence() > after) *joined.add_events() = std::move(event);
    }
  }
  return joined;
}

absl::Status JobTables::PutFile(const JobRecord& record, const v1::ResultFile& file,
                                int64_t epoch) {
  return database_.Execute(
      "INSERT INTO files VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (job, name) DO UPDATE SET digest = $3, size = $4, epoch = $5",
      {record.number(), file.name(), file.digest(), file.size(), epoch});
}

absl::Status JobTables::RemoveFilesAfter(const JobRecord& record, int64_t epoch) {
  return database_.Execute("DELETE FROM files WHERE job = $1 AND epoch > $2",
                           {record.number(), epoch});
}

absl::StatusOr<std::vector<v1::ResultFile>> JobTables::GetFiles(const JobRecord& record) {
  std::vector<v1::ResultFile> files;
  CUMULO_RETURN_IF_ERROR(
      database_.Query("SELECT name, digest, size FROM files WHERE job = $1 ORDER BY name",
                      {record.number()}, [&](const Row& row) {
                        v1::ResultFile& file = files.emplace_back();
                        file.set_name(std::string(row.View(0)));
                        file.set_digest(std::string(row.View(1)));
                        file.set_size(row.Integer(2));
                        return true;
                      }));
  return files;
}

absl::Status JobTables::SetBlobs(const JobRecord& record, Role role,
                                 const std::vector<std::string>& digests) {
  const auto role_number = static_cast<int64_t>(role);
  CUMULO_RETURN_IF_ERROR(database_.Execute("DELETE FROM uses WHERE job = $1 AND role = $2",
                                           {record.number(), role_number}));
  for (const std::string& digest : digests) {
    CUMULO_RETURN_IF_ERROR(
        database_.Execute("INSERT INTO uses VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                          {record.number(), role_number, digest}));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> JobTables::UsesBlob(const std::string& digest) {
  CUMULO_ASSIGN_OR_RETURN(const int64_t found,
                          database_.Integer("SELECT 1 FROM files WHERE digest = $1 UNION ALL "
                                            "SELECT 1 FROM uses WHERE digest = $1",
                                            {digest}));
  return found != 0;
}

absl::Status JobTables::NoteDevice(const v1::Worker& worker, int64_t now, int64_t fresh) {
  return database_.Execute(
      "INSERT INTO devices SELECT $1, $2, $3 WHERE NOT EXISTS "
      "(SELECT 1 FROM devices WHERE kind = $1 AND bytes >= $2 AND seen > $4) "
      "ON CONFLICT (kind, bytes) DO UPDATE SET seen = $3",
      {int64_t{worker.kind()}, worker.memory_bytes(), now, fresh});
}

absl::Status JobTables::ForgetDevicesBefore(int64_t time) {
  return database_.Execute("DELETE FROM devices WHERE seen < $1", {time});
}

absl::StatusOr<DeviceSizes> JobTables::KnownDevices() {
  DeviceSizes sizes;
  CUMULO_RETURN_IF_ERROR(database_.Query(
      "SELECT kind, MAX(bytes) FROM devices GROUP BY kind", {}, [&](const Row& row) {
        sizes[static_cast<v1::DeviceKind>(row.Integer(0))] = row.Integer(1);
        return true;
      }));
  return sizes;
}

absl::Status JobTables::AddTag(const std::string& tag, int64_t job) {
  CUMULO_RETURN_IF_ERROR(database_.Execute("INSERT INTO tags VALUES ($1, $2)", {tag, job}));
  return database_.Execute(
      "INSERT INTO tag_counts VALUES ($1, 1) ON CONFLICT (tag) DO UPDATE SET jobs = jobs + 1",
      {tag});
}

absl::Status JobTables::RemoveTag(const std::string& tag, int64_t job) {
  CUMULO_RETURN_IF_ERROR(
      database_.Execute("DELETE FROM tags WHERE tag = $1 AND job = $2", {tag, job}));
  CUMULO_RETURN_IF_ERROR(
      database_.Execute("UPDATE tag_counts SET jobs = jobs - 1 WHERE tag = $1", {tag}));
  return database_.Execute("DELETE FROM tag_counts WHERE tag = $1 AND jobs = 0", {tag});
}

absl::StatusOr<int64_t> JobTables::CountTag(const std::string& tag) {
  return database_.Integer("SELECT jobs FROM tag_counts WHERE tag = $1", {tag});
}

}  // namespace cumulo
