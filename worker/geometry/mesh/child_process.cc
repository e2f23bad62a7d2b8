#include "worker/geometry/mesh/child_process.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace cumulo {
namespace {

using Clock = std::chrono::steady_clock;

// The child sends this, then its error message or a line for each part's name, then its triangles
// and their parts.
struct Header {
  absl::StatusCode code = absl::StatusCode::kOk;
  uint32_t message_bytes = 0;
  uint64_t triangles = 0;
};

absl::Status Unreadable(const std::string& reason) {
  return absl::InvalidArgumentError("could not be read: " + reason +
                                    ". Export it again, as binary STL");
}

void Send(int pipe, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(write(pipe, bytes.data(), bytes.size()));
    if (sent < 0) _exit(1);
    bytes = bytes.subspan(sent);
  }
}

absl::Status Receive(int pipe, std::span<std::byte> bytes, Clock::time_point deadline) {
  while (!bytes.empty()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return Unreadable("reading it took too long");
    pollfd request = {pipe, POLLIN, 0};
    if (poll(&request, 1, static_cast<int>(left.count())) <= 0) continue;
    const ssize_t received = TEMP_FAILURE_RETRY(read(pipe, bytes.data(), bytes.size()));
    if (received <= 0) return Unreadable("the reader crashed");
    bytes = bytes.subspan(received);
  }
  return absl::OkStatus();
}

// A GPU driver maps far more than the machine has, so a limit must start from here.
uint64_t MappedBytes() {
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

// No exception may unwind into the child's copy of the caller.
[[noreturn]] void RunChild(const std::function<ParsedMesh()>& parse, pid_t parent, int pipe,
                           rlim_t address_space) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  pipe = dup2(pipe, 0);
  closefrom(1);
  const rlimit memory = {address_space, address_space}, no_core = {0, 0};
  setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CORE, &no_core);

  ParsedMesh mesh;
  try {
    mesh = parse();
  } catch (const std::bad_alloc&) {
    mesh = Unreadable("it needs too much memory");
  }
  const std::string message =
      mesh.ok() ? absl::StrJoin(mesh->part_names, "\n") : std::string(mesh.status().message());
  const Header header = {mesh.status().code(), static_cast<uint32_t>(message.size()),
                         mesh.ok() ? mesh->triangles.size() : 0};
  Send(pipe, std::as_bytes(std::span(&header, 1)));
  Send(pipe, std::as_bytes(std::span(message)));
  if (mesh.ok()) {
    Send(pipe, std::as_bytes(std::span(mesh->triangles)));
    Send(pipe, std::as_bytes(std::span(mesh->parts)));
  }
  _exit(0);
}

ParsedMesh ReceiveMesh(int pipe, const ChildLimits& limits) {
  const Clock::time_point deadline = Clock::now() + limits.time;
  const auto receive = [&](auto&& range) {
    return Receive(pipe, std::as_writable_bytes(std::span(range)), deadline);
  };
  Header header;
  CUMULO_RETURN_IF_ERROR(receive(std::span(&header, 1)));
  if (header.triangles > limits.bytes / sizeof(Triangle)) return Unreadable("the reader crashed");
  std::string message(header.message_bytes, '\0');
  CUMULO_RETURN_IF_ERROR(receive(message));
  CUMULO_RETURN_IF_ERROR(absl::Status(header.code, message));
  Soup soup = {std::vector<Triangle>(header.triangles), absl::StrSplit(message, '\n'),
               std::vector<uint32_t>(header.triangles)};
  CUMULO_RETURN_IF_ERROR(receive(soup.triangles));
  CUMULO_RETURN_IF_ERROR(receive(soup.parts));
  const auto unknown = [&](uint32_t part) { return part >= soup.part_names.size(); };
  if (std::ranges::any_of(soup.parts, unknown)) return Unreadable("the reader crashed");
  return soup;
}

absl::Status NoChild() {
  return absl::InternalError("could not be read: no process could be started for it: " +
                             std::generic_category().message(errno));
}

}  // namespace

ParsedMesh ParseInChild(const std::function<ParsedMesh()>& parse, const ChildLimits& limits) {
  const rlim_t address_space = MappedBytes() + limits.bytes;
  const pid_t parent = getpid();
  std::array<int, 2> pipe = {};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0) return NoChild();
  const pid_t child = fork();
  if (child == 0) RunChild(parse, parent, pipe[1], address_space);
  close(pipe[1]);
  const absl::Cleanup close_pipe = [&] { close(pipe[0]); };
  if (child < 0) return NoChild();
  const absl::Cleanup reap = [&] {
    kill(child, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  };
  return ReceiveMesh(pipe[0], limits);
}

}  // namespace cumulo
