#include "common/service/http_server.h"

#include <httplib.h>
#include <prometheus/counter.h>
#include <prometheus/registry.h>

#include "tests/support/status.h"

namespace cumulo {
namespace {

TEST(HttpServer, ServesMetricsOnAPortOfItsOwn) {
  prometheus::Registry registry;
  prometheus::BuildCounter().Name("cumulo_things_total").Register(registry).Add({}).Increment(3);
  const auto server = Must(HttpServer::Start(Must(Address::Parse("127.0.0.1:0")), {&registry}));

  httplib::Client client("127.0.0.1", server->address().port);
  const httplib::Result metrics = client.Get("/metrics");
  ASSERT_TRUE(metrics);
  EXPECT_THAT(metrics->body, testing::HasSubstr("\ncumulo_things_total 3\n"));
  EXPECT_EQ(client.Get("/other")->status, 404);
  EXPECT_THAT(HttpServer::Start(server->address(), {&registry}), FailsWith("the port is taken"));
}

}  // namespace
}  // namespace cumulo
