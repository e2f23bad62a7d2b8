#pragma once

#include <cstddef>
#include <cstdint>

// The limits on what users and callers send. docs/limits.md states them.

namespace cumulo {

// One gRPC message, either way.
inline constexpr int kMaxMessageBytes = 64 << 20;

// A case file, and what its YAML grows to once each alias is written out.
inline constexpr size_t kLargestCaseFile = size_t{8} << 20;
inline constexpr size_t kLargestExpandedYaml = size_t{128} << 20;
inline constexpr size_t kDeepestYaml = 32;

// A case as a message. It keeps a queued job well inside the 4 MiB that gRPC clients take by
// default.
inline constexpr size_t kLargestCase = size_t{1} << 20;
// A summary of this many fits one message. The solver numbers surfaces in 16 bits.
inline constexpr size_t kMostBodies = 10'000;
inline constexpr size_t kMostProbes = 10'000;
inline constexpr size_t kMostParameters = 256;

inline constexpr size_t kMostScalars = 256;
// In the boxes round the bodies that conduct heat.
inline constexpr double kMostSolidCells = 1e8;
inline constexpr size_t kMostZones = 1000;
inline constexpr size_t kMostRefinements = 20'000;
// Sums over all levels are in fixed point, in which a finer cell would be lost.
inline constexpr int kFinestLevel = 8;
// In one cell. Each takes a launch of its own.
inline constexpr int kMostOverlappingZones = 16;
// A street's points, and its places for a vehicle, which FP32 must tell apart finely.
inline constexpr size_t kMostStreetPoints = 1000;
inline constexpr int kMostStreetSites = 10'000;

// Each takes a launch of its own.
inline constexpr size_t kMostParticleGroups = 100;
// In all groups, over a whole run.
inline constexpr int kMostParticles = 200'000'000;
inline constexpr int kMostStepsBetweenMoves = 1000;

// In bytes: the name of a case, body or probe; a parameter's; any other text, such as a path.
inline constexpr size_t kLongestName = 256;
inline constexpr size_t kLongestParameterName = 64;
inline constexpr size_t kLongestText = 4096;
inline constexpr size_t kLongestFormula = 4096;
// Brackets inside each other.
inline constexpr int kDeepestFormula = 64;

inline constexpr size_t kMostLabels = 64;
// In bytes: a label's key and value together.
inline constexpr size_t kLongestLabel = 1024;
inline constexpr size_t kLongestRequestId = 1024;

inline constexpr int64_t kLargestMesh = int64_t{2} << 30;
inline constexpr size_t kMostTriangles = 50'000'000;
// Several times the checkpoint of the largest GPU.
inline constexpr int64_t kLargestBlob = int64_t{1} << 40;

// 16 random hex digits are too many to guess over a network.
inline constexpr size_t kShortestToken = 16;
// gRPC takes 8 KiB of headers.
inline constexpr size_t kLongestToken = 4096;
// A file of tokens, certificates or a key.
inline constexpr size_t kLargestFlagFile = size_t{4} << 20;

}  // namespace cumulo
