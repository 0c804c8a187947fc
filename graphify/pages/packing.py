"""Puts discs side by side, related ones near each other. Points are complex numbers."""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping, Sequence

#: Searching for a place is quadratic, so only this many discs get one. The rest go in rings.
_SEARCHED = 160
_RAYS = 12


def pack(radii: Sequence[float], ties: Sequence[Mapping[int, int]]) -> tuple[list[complex], float]:
    """Return centres at which no discs overlap, and the radius around 0 that holds them all.

    `ties[a][b]` is how strongly disc `b` attracts disc `a`.
    """
    order = sorted(range(len(radii)), key=lambda disc: -radii[disc])
    placed: dict[int, complex] = {}
    for disc in order[:_SEARCHED]:
        pulls = [(placed[other], tie) for other, tie in ties[disc].items() if other in placed]
        wanted = sum(at * tie for at, tie in pulls) / (sum(tie for _, tie in pulls) or 1)
        taken = [(at - wanted, radii[other] + radii[disc]) for other, at in placed.items()]
        rays = (cmath.rect(1, len(placed) + math.tau * n / _RAYS) for n in range(_RAYS))
        free = [wanted + ray * _clearance(ray, taken) for ray in rays]
        placed[disc] = min(free, key=lambda at: round(abs(at - wanted) + 2 * abs(at), 6))
    reach = _centre(placed, radii)
    ring, angle = 0.0, math.tau
    for disc in order[_SEARCHED:]:
        if not ring or angle + 2 * math.asin(radii[disc] / ring) > math.tau:
            ring, reach, angle = reach + radii[disc], reach + 2 * radii[disc], 0
        half = math.asin(radii[disc] / ring)
        placed[disc] = cmath.rect(ring, angle + half)
        angle += 2 * half
    return [placed[disc] for disc in range(len(radii))], reach


def _clearance(ray: complex, taken: list[tuple[complex, float]]) -> float:
    """Return how far along a ray from 0 lies the first point outside all these discs."""
    blocked = []
    for centre, radius in taken:
        seen = centre / ray
        if -radius < seen.imag < radius:
            half = math.sqrt(radius * radius - seen.imag * seen.imag)
            blocked.append((seen.real - half, seen.real + half))
    distance = 0.0
    for start, end in sorted(blocked):
        if start >= distance:
            break
        distance = max(distance, end)
    return distance


def _centre(placed: dict[int, complex], radii: Sequence[float]) -> float:
    """Move the discs so that a small circle around 0 holds them, and return its radius."""
    if not placed:
        return 0.0
    middle = 0j
    for step in range(1, 41):
        far = max(placed, key=lambda disc: abs(placed[disc] - middle) + radii[disc])
        if offset := placed[far] - middle:
            middle += offset * (1 + radii[far] / abs(offset)) / (step + 1)
    placed.update({disc: at - middle for disc, at in placed.items()})
    return max(abs(at) + radii[disc] for disc, at in placed.items())
