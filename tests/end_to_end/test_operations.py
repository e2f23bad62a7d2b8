"""What operators and other services see of the server and the worker."""

import http.client
import re
import socket

import grpc
import pytest
from google.protobuf import descriptor_pool, message_factory
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tests.end_to_end.cases import channel


def metrics(address):
    connection = http.client.HTTPConnection(address)
    connection.request("GET", "/metrics")
    text = connection.getresponse().read().decode()
    connection.close()
    return {name: float(value) for name, value in re.findall(r"^(\w.*) (\S+)$", text, re.M)}


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def connection(cumulo):
    cumulo.serve("--workers", 0)
    options = [("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(cumulo.environment["CUMULO_SERVER"], options) as opened:
        yield opened


def test_metrics_agree_with_the_summary(cumulo):
    address = free_address()
    service = cumulo.serve("--workers", 1, "--worker-http", address)

    kernels = cumulo.run(channel()).summary["kernels"]

    worker = metrics(address)
    assert kernels
    for name, kernel in kernels.items():
        assert worker[f'cumulo_kernel_launches_total{{kernel="{name}"}}'] == kernel["launches"]
        assert worker[f'cumulo_kernel_seconds_total{{kernel="{name}"}}'] > 0
    assert any(name.startswith("cumulo_") for name in metrics(service.await_line("http on ")))


def test_the_server_is_healthy(connection):
    answer = health_pb2_grpc.HealthStub(connection).Check(health_pb2.HealthCheckRequest())

    assert answer.status == health_pb2.HealthCheckResponse.SERVING


def test_reflection_is_enough_to_call_the_api(cumulo, connection):
    job = cumulo("submit", cumulo.write(channel())).stdout.strip()
    database = ProtoReflectionDescriptorDatabase(connection)
    pool = descriptor_pool.DescriptorPool(database)

    services = {name: pool.FindServiceByName(name) for name in database.get_services()}
    method = services["cumulo.v1.JobService"].methods_by_name["GetJob"]
    request, response = map(
        message_factory.GetMessageClass, (method.input_type, method.output_type)
    )
    get_job = connection.unary_unary(
        "/cumulo.v1.JobService/GetJob", request.SerializeToString, response.FromString
    )

    assert {"cumulo.v1.BlobService", "grpc.health.v1.Health"} <= services.keys()
    assert get_job(request(id=job)).job.case.name == "channel"
