#include "common/service/address.h"

#include "common/service/daemon.h"
#include "tests/support/status.h"

namespace cumulo {
namespace {

TEST(Address, ReadsBackWhatItWrites) {
  for (const char* text : {"127.0.0.1:50051", "[::1]:0", "gpu-3.lab:65535", "unix:/tmp/a b/s"}) {
    EXPECT_EQ(Must(Address::Parse(text)).ToString(), text);
  }
  EXPECT_EQ(Must(Address::Parse(" LocalHost:80\r\n")).ToString(), "localhost:80");
}

TEST(Address, RefusesOtherForms) {
  for (const char* text : {"", "50051", ":50051", "host", "host:", "host:65536", "host:-1",
                           "::1:80", "[host]:80", "http://host:80"}) {
    EXPECT_THAT(Address::Parse(text), FailsWith("write HOST:PORT")) << text;
  }
  EXPECT_THAT(Address::Parse("unix:"), FailsWith("socket's path"));
  EXPECT_THAT(Address::Parse("unix:/" + std::string(107, 'a')), FailsWith("1 to 107 bytes"));
}

TEST(Address, KnowsWhatOnlyThisMachineReaches) {
  for (const char* text : {"127.0.0.1:1", "127.8.0.2:1", "[::1]:1", "localhost:1", "unix:s"}) {
    EXPECT_TRUE(Must(Address::Parse(text)).is_local()) << text;
  }
  for (const char* text : {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.0.0.1.example:1"}) {
    EXPECT_FALSE(Must(Address::Parse(text)).is_local()) << text;
  }
}

TEST(DaemonFlags, RefuseToListenBeyondLoopback) {
  const DaemonFlags flags("program", "", "0.0.0.0:8080");
  EXPECT_THAT(flags.HttpAddress(), FailsWith("--allow-unauthenticated-network-access"));
  EXPECT_THAT(flags.ListenAddress("--listen", "[::]:1"), FailsWith("--listen: [::]:1 is open"));
  EXPECT_EQ(Must(flags.ListenAddress("--listen", "localhost:1")).ToString(), "127.0.0.1:1");
}

}  // namespace
}  // namespace cumulo
