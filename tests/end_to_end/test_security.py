"""Who gets in, and what they can reach. Every server here listens on loopback."""

import contextlib
import http.client
import secrets
import ssl
import tempfile
from pathlib import Path
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tests.end_to_end.cases import channel
from tests.end_to_end.test_operations import free_address
from tests.support.api import DIRECT, Api
from tests.support.certificates import Certificate
from tests.support.programs import PATIENCE, wait_until

Code = grpc.StatusCode
CLIENT_TOKEN, WORKER_TOKEN, WRONG_TOKEN = (secrets.token_hex(16) for _ in range(3))
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
# An address for documentation, which no machine has, so nothing can listen there.
NOT_LOOPBACK = "192.0.2.1:0"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    ca, other_ca = Certificate.make(folder / "ca"), Certificate.make(folder / "other_ca")
    (folder / "clients").write_bytes(f"\ufeff# Ann\r\n {CLIENT_TOKEN} \r\n\r\n".encode())
    (folder / "workers").write_text(WORKER_TOKEN)
    server = ca.sign("server", "IP:127.0.0.1,DNS:cumulo.test")
    return SimpleNamespace(
        ca=ca.cert,
        other_ca=other_ca.cert,
        server=server,
        client=ca.sign("client", "URI:cumulo:client"),
        worker=ca.sign("worker", "URI:cumulo:worker"),
        no_role=ca.sign("no_role", "DNS:printer.test,URI:cumulo:client2"),
        stranger=other_ca.sign("stranger", "URI:cumulo:client"),
        clients=folder / "clients",
        workers=folder / "workers",
        tls=server.flags("--tls-"),
        mutual=[*server.flags("--tls-"), "--tls-client-ca", ca.cert],
        tokens=[
            "--client-token-file",
            folder / "clients",
            "--worker-token-file",
            folder / "workers",
        ],
    )


def start_worker(cumulo, *flags):
    return cumulo.start("--device", "cpu", "--threads", 1, *flags, program="cumulo-worker")


def connect(cumulo, ca=None, identity=None):
    address = cumulo.environment["CUMULO_SERVER"]
    if ca is None:
        return grpc.insecure_channel(address, DIRECT)
    pair = (identity.key.read_bytes(), identity.cert.read_bytes()) if identity else ()
    return grpc.secure_channel(
        address, grpc.ssl_channel_credentials(ca.read_bytes(), *pair), DIRECT
    )


def is_let_in(connection, path, token=None):
    """Makes a call with an empty message, which harms nothing."""
    headers = [("authorization", f"Bearer {token}")] if token else []
    call = connection.stream_stream(path)(iter([b""]), metadata=headers, timeout=PATIENCE)
    with contextlib.suppress(grpc.RpcError):
        list(call)
    assert call.code() != Code.UNAVAILABLE, call.details()
    return call.code() not in (Code.UNAUTHENTICATED, Code.PERMISSION_DENIED)


def get(address, token=None, ca=None, identity=None, host=None):
    """The status and text of /metrics."""
    connection = http.client.HTTPConnection(address)
    if ca:
        context = ssl.create_default_context(cafile=ca)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if identity:
            context.load_cert_chain(identity.cert, identity.key)
        connection = http.client.HTTPSConnection(address, context=context)
    headers = {"Authorization": token and f"Bearer {token}", "Host": host}
    with contextlib.closing(connection):
        connection.request("GET", "/metrics", headers={k: v for k, v in headers.items() if v})
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.fixture
def paths(cumulo):
    """The path of every method that the server has."""
    service = cumulo.serve("--workers", 0)
    with connect(cumulo) as connection:
        api = Api(connection)
    service.stop()
    return {api.path(name) for name in api.methods}


def assert_roles(paths, as_client, as_worker, as_nobody):
    for path in paths:
        assert as_client(path) == ("LeaseService" not in path), path
        assert as_worker(path) == ("JobService" not in path), path
        assert not as_nobody(path), path
    assert as_client(REFLECTION)
    assert as_worker(REFLECTION)
    assert not as_nobody(REFLECTION)
    assert not as_client("/cumulo.v1.JobService/Unlisted")
    assert as_nobody("/grpc.health.v1.Health/Check")


@pytest.mark.parametrize("tls", [False, True])
def test_tokens_give_roles(cumulo, keys, paths, tls):
    cumulo.serve("--workers", 0, *keys.tokens, *(keys.tls if tls else []))

    with connect(cumulo, keys.ca if tls else None) as connection:
        assert_roles(
            paths,
            lambda path: is_let_in(connection, path, CLIENT_TOKEN),
            lambda path: is_let_in(connection, path, WORKER_TOKEN),
            lambda path: is_let_in(connection, path) or is_let_in(connection, path, WRONG_TOKEN),
        )
        answer = health_pb2_grpc.HealthStub(connection).Check(health_pb2.HealthCheckRequest())
    assert answer.status == health_pb2.HealthCheckResponse.SERVING


def test_certificates_give_roles(cumulo, keys, paths):
    cumulo.serve("--workers", 0, *keys.mutual)

    def holder_of(identity):
        connection = connect(cumulo, keys.ca, identity)
        return lambda path: is_let_in(connection, path)

    assert_roles(paths, *map(holder_of, (keys.client, keys.worker, keys.no_role)))


def test_a_job_runs_with_tokens_that_no_log_shows(cumulo, keys):
    cumulo.environment |= {"CUMULO_CLIENT_TOKENS": CLIENT_TOKEN, "CUMULO_TOKEN": CLIENT_TOKEN}
    cumulo.environment |= {"CUMULO_WORKER_TOKENS": WORKER_TOKEN, "CUMULO_SERVER_CA": str(keys.ca)}
    service = cumulo.serve("--workers", 0, "--log-level", "debug", *keys.tls)
    worker = start_worker(cumulo, "--token-file", keys.workers, "--log-level", "debug")

    assert cumulo.run(channel()).summary["state"] == "SUCCEEDED"

    for program in (service, worker):
        log = program.stderr.read_text()
        assert "job=" in log
        assert CLIENT_TOKEN not in log
        assert WORKER_TOKEN not in log


def test_a_job_runs_with_mutual_tls(cumulo, keys):
    cumulo.serve("--workers", 0, *keys.mutual)
    trust = ["--server-ca", keys.ca, "--server-name", "cumulo.test"]
    start_worker(cumulo, *trust, *keys.worker.flags())

    assert cumulo.run(channel(), *trust, *keys.client.flags()).summary["state"] == "SUCCEEDED"


def test_the_workers_of_serve_need_no_credentials_and_guard_their_metrics(cumulo, keys):
    cumulo.environment |= {"CUMULO_TOKEN": CLIENT_TOKEN, "CUMULO_SERVER_CA": str(keys.ca)}
    address = free_address()
    flags = [*keys.mutual, "--client-token-file", keys.clients, "--worker-http", address]
    cumulo.serve("--workers", 1, *flags)

    cumulo.run(channel(), *keys.no_role.flags())

    assert get(address, None, keys.ca, keys.no_role)[0] == 401
    assert "cumulo_kernel" in get(address, CLIENT_TOKEN, keys.ca, keys.no_role)[1]


def test_the_worker_socket_is_for_workers_only(cumulo, keys, paths):
    flags = ["--data", "other", "--listen", "127.0.0.1:0", "--http", "off", *keys.mutual]
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        socket = Path(folder, "workers")
        cumulo.start(*flags, "--worker-socket", socket, program="cumulo-server").await_line("list")

        assert socket.stat().st_mode & 0o077 == 0
        with grpc.insecure_channel(f"unix:{socket}") as connection:
            for path in paths:
                assert is_let_in(connection, path) == ("JobService" not in path), path


def test_a_wrong_token_is_explained(cumulo, keys):
    cumulo.serve("--workers", 0, *keys.tokens)
    job = ["submit", cumulo.write(channel())]

    assert "needs a bearer token" in cumulo(*job, status=2).stderr
    assert "is for clients" in cumulo(*job, "--token-file", keys.workers, status=2).stderr
    log = start_worker(cumulo, "--token-file", keys.clients).stderr
    wait_until(lambda: "is for workers" in log.read_text())
    cumulo.environment["CUMULO_TOKEN"] = WRONG_TOKEN
    assert "does not know this token" in cumulo(*job, status=2).stderr
    assert WRONG_TOKEN not in cumulo("list", "--token-file", WRONG_TOKEN, status=2).stderr


def test_a_wrong_certificate_is_explained(cumulo, keys):
    cumulo.serve("--workers", 0, *keys.mutual)
    trust = ["--server-ca", keys.ca]

    for flags, advice in [
        ([], "give --server-ca"),
        (["--server-ca", keys.other_ca, *keys.client.flags()], "not from --server-ca"),
        (["--server-ca", "system", *keys.client.flags()], "not from --server-ca"),
        ([*trust, "--server-name", "other.test", *keys.client.flags()], "for another name"),
        (trust, "needs --cert and --key"),
        ([*trust, *keys.stranger.flags()], "--cert is from its --tls-client-ca"),
        ([*trust, *keys.no_role.flags()], "URI:cumulo:client"),
        ([*trust, "--cert", keys.client.cert, "--key", keys.worker.key], "is not the key of"),
        ([*trust, "--cert", keys.client.key, "--key", keys.client.key], "holds no certificate"),
        (keys.client.flags(), "--cert needs TLS"),
    ]:
        assert advice in cumulo("list", *flags, status=2).stderr
    log = start_worker(cumulo, "--server-ca", keys.other_ca).stderr
    wait_until(lambda: "not from --server-ca" in log.read_text())


def test_tls_to_a_server_without_it_is_explained(cumulo, keys):
    cumulo.serve("--workers", 0)

    assert "TLS" in cumulo("list", "--server-ca", keys.ca, status=2).stderr


def test_http_takes_a_clients_token(cumulo, keys):
    address = cumulo.serve("--workers", 0, *keys.tls, *keys.tokens).await_line("http on ")

    tokens = [CLIENT_TOKEN, WORKER_TOKEN, WRONG_TOKEN, None]
    assert [get(address, token, keys.ca)[0] for token in tokens] == [200, 403, 401, 401]
    with pytest.raises((ssl.SSLError, ConnectionError)):
        get(address)


def test_http_takes_a_clients_certificate(cumulo, keys):
    address = cumulo.serve("--workers", 0, *keys.mutual).await_line("http on ")

    known = [keys.client, keys.worker, keys.no_role]
    assert [get(address, None, keys.ca, identity)[0] for identity in known] == [200, 403, 401]
    for identity in (None, keys.stranger):
        with pytest.raises((ssl.SSLError, ConnectionError)):
            get(address, None, keys.ca, identity)


def test_http_on_loopback_refuses_other_names(cumulo):
    address = cumulo.serve("--workers", 0).await_line("http on ")

    for host in ("localhost", "LocalHost:80", "127.0.0.1:9", "[::1]", "[::1]:9"):
        assert get(address, host=host)[0] == 200, host
    for host in ("site.test", "site.test:80", "127.0.0.1.site.test", "localhost.test", "unix:a"):
        assert get(address, host=host)[0] == 403, host


def test_calls_are_counted_under_known_names_only(cumulo, keys):
    address = cumulo.serve("--workers", 0, *keys.tokens).await_line("http on ")
    cumulo("list", status=2)
    cumulo("list", "--token-file", keys.clients)
    cumulo("show", "absent", "--token-file", keys.clients, status=2)
    with connect(cumulo) as connection:
        is_let_in(connection, "/made.Up/Invented", CLIENT_TOKEN)

    text = get(address, CLIENT_TOKEN)[1]

    assert 'cumulo_rpc_calls_total{code="ok",method="ListJobs"} 1\n' in text
    assert 'cumulo_rpc_calls_total{code="unauthenticated",method="ListJobs"} 1\n' in text
    assert 'cumulo_rpc_calls_total{code="not_found",method="GetJob"} 1\n' in text
    assert 'cumulo_rpc_calls_total{code="permission_denied",method="unknown"} 1\n' in text
    assert 'cumulo_rpc_duration_seconds_count{method="ListJobs"} 1\n' in text
    assert "Invented" not in text


@pytest.mark.parametrize(
    ("program", "flags"),
    [
        ("cumulo-server", ["--data", "data", "--http", "off", "--listen"]),
        ("cumulo-server", ["--data", "data", "--listen", "127.0.0.1:0", "--http"]),
        ("cumulo-worker", ["--server", "unix:absent", "--http"]),
        ("cumulo", ["serve", "--workers", 0, "--listen"]),
        ("cumulo", ["serve", "--device", "cpu", "--listen", "127.0.0.1:0", "--worker-http"]),
    ],
)
def test_no_program_starts_unguarded_beyond_loopback(cumulo, keys, program, flags):
    for guard, advice in [
        ([], "--allow-unauthenticated-network-access"),
        (keys.tls, "with no authentication"),
        (["--client-token-file", keys.clients], "in clear"),
    ]:
        started = cumulo.start(*flags, NOT_LOOPBACK, *guard, program=program)

        assert started.wait() == 2
        assert advice in started.stderr.read_text()


def test_a_private_run_ignores_the_credentials_for_other_servers(cumulo):
    for name in ("TOKEN", "TOKEN_FILE", "SERVER_CA", "CLIENT_TOKENS", "WORKER_TOKENS"):
        cumulo.environment[f"CUMULO_{name}"] = "wrong"

    assert cumulo.run(channel()).summary["state"] == "SUCCEEDED"
