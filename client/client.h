#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include "common/service/blob_client.h"
#include "common/service/credentials.h"
#include "common/status.h"
#include "cumulo/v1/job_service.pb.h"

namespace cumulo {

// The API of one server. A call is Unavailable, with advice, if the server does not answer, and
// Cancelled after a stop request.
class Client {
 public:
  // Returns once the server has answered.
  static absl::StatusOr<Client> Connect(const std::string& address, const std::stop_token& stop,
                                        const Credentials& credentials = {});

  // The same connection, with another stop token.
  Client Until(std::stop_token stop) const { return {address_, channel_, std::move(stop)}; }

  const std::string& address() const { return address_; }
  const std::stop_token& stop() const { return stop_; }

  // Returns the file's digest.
  absl::StatusOr<std::string> Upload(const std::filesystem::path& file) const;
  absl::Status Download(const std::string& digest, const std::filesystem::path& file) const;

  absl::StatusOr<v1::Job> Submit(const v1::SubmitJobRequest& request) const;
  absl::StatusOr<v1::Job> Get(const std::string& id) const;
  absl::StatusOr<v1::ListJobsResponse> List(const v1::ListJobsRequest& request) const;
  absl::StatusOr<v1::Job> Cancel(const std::string& id) const;
  absl::StatusOr<v1::Job> Pause(const std::string& id) const;
  absl::StatusOr<v1::Job> Resume(const v1::ResumeJobRequest& request) const;
  absl::Status Delete(const std::string& id) const;
  absl::StatusOr<v1::ListWorkersResponse> Workers() const;
  // Passes on a job's events from after `sequence`, until the stream ends.
  absl::Status Watch(const std::string& id, int64_t sequence,
                     absl::FunctionRef<void(const v1::Event&)> on_event) const;

 private:
  Client(std::string address, std::shared_ptr<grpc::Channel> channel, std::stop_token stop)
      : address_(std::move(address)), channel_(std::move(channel)), stop_(std::move(stop)) {}

  template <class Response, class Method, class Request>
  absl::StatusOr<Response> Call(Method method, const Request& request) const;
  // Puts gRPC's account of a lost connection in the user's words.
  absl::Status Explain(const absl::Status& status) const;

  std::string address_;
  std::shared_ptr<grpc::Channel> channel_;
  std::stop_token stop_;
};

}  // namespace cumulo
