"""Calls a server's gRPC API as another service would, with the types that reflection gives."""

from typing import Any

import grpc
from google.protobuf import descriptor_pool, json_format, message_factory
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tests.support.programs import PATIENCE

DIRECT = [("grpc.enable_http_proxy", 0)]


class Api:
    """The methods of cumulo.v1, by their short names."""

    def __init__(self, channel: grpc.Channel) -> None:
        database = ProtoReflectionDescriptorDatabase(channel)
        pool = descriptor_pool.DescriptorPool(database)
        names = [name for name in database.get_services() if name.startswith("cumulo.")]
        self.methods = {m.name: m for name in names for m in pool.FindServiceByName(name).methods}
        self._channel = channel

    def path(self, name: str) -> str:
        return f"/{self.methods[name].containing_service.full_name}/{name}"

    def __call__(self, name: str, **fields: Any) -> Any:
        """Calls a method that takes one message. A stream of answers comes as an iterator."""
        method = self.methods[name]
        request = message_factory.GetMessageClass(method.input_type)
        response = message_factory.GetMessageClass(method.output_type)
        kind = self._channel.unary_stream if method.server_streaming else self._channel.unary_unary
        call = kind(self.path(name), request.SerializeToString, response.FromString)
        return call(json_format.ParseDict(fields, request()), timeout=PATIENCE)
