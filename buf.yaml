version: v2
modules:
  - path: proto
lint:
  use: [STANDARD, COMMENTS]
  ignore_only:
    # States and error codes appear bare in summary.json, as AIP-216 has them.
    ENUM_VALUE_PREFIX: [proto/cumulo/v1/summary.proto]
