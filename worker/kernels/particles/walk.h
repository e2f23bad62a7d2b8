#pragma once

#include "worker/kernels/forcing/push.h"
#include "worker/kernels/particles/terrain.h"

// Takes a point through the terrain. Lengths are in the cells of its level.

namespace cumulo {

// Along any axis. A home knows all surfaces that are this near to any point of its cell.
inline constexpr float kLongestStride = 0.5F;

// Where a stride meets a surface.
struct Impact {
  // Null if it meets none.
  const BoundingPlane* plane = nullptr;
  // Of the stride, before it.
  float share = 1;
  // How far the stride's end lies past it.
  float depth = 0;
  // Whether the stride leads towards it, and whether it starts on it.
  bool nearing = false, touching = false;
};

template <class Lanes>
struct Walker {
  const Terrain& terrain;
  // What is kept from walls, in the cells of the coarsest level and in those of its own. The
  // larger counts.
  float radius = 0, margin = 0;

  // Goes up to kLongestStride, on one level. At each surface it asks stops(contact), and slides
  // along it unless that is true. Returns the contact that stopped it.
  template <class Stops>
  CUMULO_INLINE Impact Stride(Footing& at, const Vector<float>& way, const Stops& stops) const {
    constexpr int kMostSlides = 5;
    Vector<float> end = Plus(at.offset, 1.F, way);
    Impact stop;
    // The normal of the last surface that it slid along.
    Vector<float> last = {};
    for (int slide = 0; at.border.planes > 0; ++slide) {
      const Impact contact = FirstContact(at, end);
      if (contact.plane == nullptr) break;
      if (slide == kMostSlides) {
        // It is wedged in a corner. It may give up its clearance, but no more.
        if (contact.nearing && contact.plane->HeightOf(end) < 0) end = at.offset;
        break;
      }
      if (stops(contact)) {
        stop = contact;
        end = Between(at.offset, end, contact.share);
        break;
      }
      end = Plus(end, contact.depth, WayOut(contact.plane->normal, last));
      last = contact.plane->normal;
    }
    at.offset = end;
    if (Longest(end) > 0.5F) MoveHome(at);
    return stop;
  }

  // Goes any way on one level, and stops nowhere. Returns whether it met a wall.
  CUMULO_INLINE bool Slide(Footing& at, const Vector<float>& way) const {
    const int strides = 1 + static_cast<int>(Longest(way) / kLongestStride);
    bool met = false;
    for (int i = 0; i < strides; ++i) {
      Stride(at, Scaled(1 / static_cast<float>(strides), way), [&](const Impact& contact) {
        met |= contact.plane->kind != BoundingPlane::kOpen;
        return false;
      });
    }
    return met;
  }

  // Changes to the level that owns the place. A wall may part a cell from those that overlap it,
  // so the new home is one in plain sight of the old one, or of a neighbour of that.
  CUMULO_INLINE void CrossSeam(Footing& at) const {
    if (at.border.to_owner == 0) return;
    const TerrainLevel& level = terrain.levels[at.level];
    for (int direction = 0; direction < kDirections; ++direction) {
      const Int3 step = {Speed(direction, 0), Speed(direction, 1), Speed(direction, 2)};
      if (at.border.Cuts(step) || (terrain.dimensions == 2 && step[2] != 0)) continue;
      const Whereabouts from = {level.Beyond(at.cell, step), at.level,
                                Minus(at.offset, InCells(step))};
      Whereabouts heir = {};
      if (!FindHeir(from, at.border.to_owner, heir)) continue;
      at = terrain.FootingOf<Lanes>({heir.cell, heir.level, {}});
      Slide(at, heir.offset);
      return;
    }
  }

 private:
  // What gains a height of 1 over a surface, and in a groove loses none over its other side.
  static CUMULO_INLINE Vector<float> WayOut(const Vector<float>& normal,
                                            const Vector<float>& other) {
    const float cosine = Dot(normal, other);
    if (cosine >= 0 || cosine < -0.995F) return normal;
    return Scaled(1 / (1 - cosine * cosine), Across(normal, other));
  }
  CUMULO_INLINE Impact FirstContact(const Footing& at, const Vector<float>& end) const {
    // Above the rounding of an offset.
    constexpr float kTouch = 1e-5F;
    // A cell with no cut link may be only half a cell from a wall.
    constexpr float kWidestClearance = 0.4F;
    const float clearance =
        AtMost(AtLeast(radius * static_cast<float>(1 << at.level), margin), kWidestClearance);
    const BoundingPlane* planes = terrain.levels[at.level].planes + at.border.first_plane;
    Impact first = {.share = 2};
    for (const BoundingPlane* plane = planes; plane < planes + at.border.planes; ++plane) {
      const float floor = plane->is_wall() ? clearance : 0;
      const float after = plane->HeightOf(end) - floor;
      if (after > -kTouch) continue;
      const float before = plane->HeightOf(at.offset) - floor;
      const float share = before > 0 ? before / (before - after) : 0;
      if (share >= first.share || !plane->Underlies(end)) continue;
      first = {plane, share, -after, after < before, before < kTouch};
    }
    return first;
  }

  // To the nearest cell that a whole link leads to.
  CUMULO_INLINE void MoveHome(Footing& at) const {
    const TerrainLevel& level = terrain.levels[at.level];
    Int3 best = {};
    float least = Dot(at.offset, at.offset);
    for (int corner = 1; corner < terrain.corners(); ++corner) {
      const Int3 step = StepToCorner(at.offset, corner);
      const Vector<float> offset = Minus(at.offset, InCells(step));
      if (Dot(offset, offset) >= least || at.border.Cuts(step)) continue;
      least = Dot(offset, offset);
      best = step;
    }
    const Int3 cell = level.Beyond(at.cell, best);
    // A level's cells end in a gap that the next level is too coarse for.
    if (const CellId id = level.finder.IdOf(cell); id != 0) {
      at = {{cell, at.level, Minus(at.offset, InCells(best))}, level.BorderOf<Lanes>(id)};
    }
    Unroll<3>([&](auto axis) { at.offset[axis] = AtMost(AtLeast(at.offset[axis], -1.F), 1.F); });
  }

  // The same point from the nearest cell of the next level whose centre `from`'s cell sees.
  CUMULO_INLINE bool FindHeir(const Whereabouts& from, int change, Whereabouts& heir) const {
    const TerrainLevel& own = terrain.levels[from.level];
    const TerrainLevel& other = terrain.levels[from.level + change];
    const CellId id = own.finder.IdOf(from.cell);
    if (id == 0) return false;
    const BorderCell border = own.BorderOf<Lanes>(id);
    const int hidden = change > 0 ? border.hidden_finer : border.hidden_coarser;
    bool found = false;
    for (int corner = 0; corner < terrain.corners(); ++corner) {
      Whereabouts next = {{}, from.level + change, {}};
      bool there = (hidden >> corner & 1) == 0;
      Unroll<3>([&](auto axis) {
        if (axis >= terrain.dimensions) return;
        const int up = corner >> axis & 1;
        const int place = own.first_cell[axis] + from.cell[axis];
        const float to_corner = static_cast<float>(up) - 0.5F;
        next.cell[axis] = (change > 0 ? 2 * place + up : place >> 1) - other.first_cell[axis];
        next.offset[axis] =
            change > 0 ? 2 * from.offset[axis] - to_corner : (from.offset[axis] - to_corner) / 2;
        there &= change > 0 || up != (place & 1);
      });
      if (!there || other.finder.IdOf(next.cell) == 0) continue;
      if (found && Dot(next.offset, next.offset) >= Dot(heir.offset, heir.offset)) continue;
      heir = next;
      found = true;
    }
    return found;
  }
};

}  // namespace cumulo
