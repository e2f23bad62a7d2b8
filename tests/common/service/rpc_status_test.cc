#include "common/service/rpc_status.h"

#include <grpcpp/support/status.h>

#include "tests/support/status.h"

namespace cumulo {
namespace {

TEST(RpcStatus, KeepsCodeMessageAndField) {
  for (const absl::Status& status : {absl::OkStatus(), absl::NotFoundError("no such job"),
                                     CaseError("bodies[0].mesh.file", "is empty")}) {
    EXPECT_EQ(FromRpcStatus(ToRpcStatus(status)), status);
  }
}

TEST(RpcStatus, ShortensALongMessageBetweenCharacters) {
  std::string message = "x";
  for (int i = 0; i < 5000; ++i) message += "é";
  const absl::Status status = FromRpcStatus(ToRpcStatus(CaseError("name", message)));
  EXPECT_EQ(FieldOf(status), "name");
  EXPECT_LT(status.message().size(), 2000);
  EXPECT_THAT(std::string(status.message()), testing::EndsWith("é..."));
}

}  // namespace
}  // namespace cumulo
