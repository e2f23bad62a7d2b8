#include "common/service/channel.h"
#include "common/service/gate.h"
#include "common/service/tokens.h"
#include "tests/support/files.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

constexpr char kClientToken[] = "client-0123456789";
constexpr char kWorkerToken[] = "worker-0123456789";

class SecurityTest : public testing::Test {
 protected:
  absl::StatusOr<std::vector<std::string>> Tokens(const std::string& text) const {
    return ReadTokens("--flag", folder_.Write("tokens", text).string(), "UNSET");
  }

  absl::StatusOr<Gate> GateWith(const std::string& clients, const std::string& workers) const {
    ListenerFlags flags;
    flags.client_token_file = folder_.Write("clients", clients).string();
    flags.worker_token_file = folder_.Write("workers", workers).string();
    return Gate::Read(flags);
  }

 private:
  TestFolder folder_;
};

TEST_F(SecurityTest, RefusesWeakOrMissingTokensWithoutQuotingThem) {
  EXPECT_THAT(Tokens("# none\n\n"), FailsWith("--flag holds no token"));
  EXPECT_THAT(Tokens("\nsecret"), FailsWith("--flag, line 2: a token is 16 to"));
  EXPECT_THAT(std::string(Tokens("secret with some spaces").status().message()),
              testing::Not(testing::HasSubstr("secret")));
  EXPECT_THAT(ReadTokens("--flag", "/dev/zero", "UNSET"), FailsWith("too large"));
  EXPECT_THAT(GateWith(kClientToken, kClientToken), FailsWith("share a token"));
}

TEST_F(SecurityTest, TakesOnlyAWholeBearerToken) {
  const Gate gate = Must(GateWith(kClientToken, kWorkerToken));
  const std::string token = kClientToken;
  EXPECT_TRUE(Must(gate.Identify({"bearer  " + token, {}})).client);
  EXPECT_FALSE(Must(gate.Identify({"Bearer " + token, {"cumulo:worker"}})).worker);
  for (const std::string& header : {token, "Basic " + token, "Bearer " + token + "0",
                                    "Bearer " + token.substr(1), std::string("Bearer ")}) {
    EXPECT_THAT(gate.Identify({header, {"cumulo:client"}}), FailsWith("does not know")) << header;
  }
}

TEST_F(SecurityTest, TheFlagAllowsStrangersButNoTokenInClear) {
  const Address network = Must(Address::Parse("192.0.2.1:1"));
  EXPECT_TRUE(Gate().CheckListening(network, /*allow_strangers=*/true).ok());
  EXPECT_THAT(Must(GateWith(kClientToken, kWorkerToken)).CheckListening(network, true),
              FailsWith("in clear"));
}

// A channel connects only at its first call, and none is made.
TEST(OpenChannel, SendsNoTokenOffThisMachineInClear) {
  Credentials credentials;
  credentials.token = kClientToken;
  EXPECT_THAT(OpenChannel("192.0.2.1:1", credentials), FailsWith("in clear"));
}

}  // namespace
}  // namespace cumulo
