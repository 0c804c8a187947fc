"""graph.svg: the viewer's first screen as a still picture."""

from __future__ import annotations

import math
from collections.abc import Iterator

from graphify.features.report.subject import Subject
from graphify.pages.atlas import PALETTE, Atlas, Disc, caption, lay_out, of_product
from graphify.pages.page import text
from graphify.query.communities import Community
from graphify.query.product import roles

_RADIUS, _MARGIN, _BANDS = 480, 90, 110


def svg(subject: Subject) -> bytes:
    shown = of_product(subject.partition, roles(subject.network))
    atlas = lay_out(subject.network, shown)
    scale = _RADIUS / max((abs(at) + r for at, r in atlas.communities), default=1)

    def scaled(disc: Disc) -> Disc:
        return Disc(disc.centre.conjugate() * scale, disc.radius * scale)

    discs = [*map(scaled, atlas.communities)]
    edge = _RADIUS + _MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-edge} {-edge} {2 * edge} {2 * edge}" '
        'font-family="system-ui, sans-serif" font-size="12" text-anchor="middle">',
        f"<title>{text(subject.title)}</title>",
        f'<rect x="{-edge}" y="{-edge}" width="100%" height="100%" fill="#f8f9fb"/>',
        *_bands(atlas, discs),
        *(_circle(discs[n], n, 0.14, each.name) for n, each in enumerate(shown)),
        *(_circle(scaled(part.disc), part.community, 0.75, part.path) for part in atlas.parts),
        *_labels(shown, discs),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _colour(community: int) -> str:
    return PALETTE[community % len(PALETTE)]


def _xy(at: complex) -> str:
    return f"{at.real:.1f},{at.imag:.1f}"


def _circle(disc: Disc, community: int, opacity: float, name: str) -> str:
    return (
        f'<circle cx="{disc.centre.real:.1f}" cy="{disc.centre.imag:.1f}" r="{disc.radius:.1f}" '
        f'fill="{_colour(community)}" opacity="{opacity}"><title>{text(name)}</title></circle>'
    )


def _bands(atlas: Atlas, discs: list[Disc]) -> Iterator[str]:
    pairs = [(n, a, b) for a, row in enumerate(atlas.ties) for b, n in row.items() if a < b]
    pairs.sort(reverse=True)
    for weight, one, other in pairs[:_BANDS]:
        start, end = discs[one].centre, discs[other].centre
        bend = (start + end) / 2 + (end - start) * 1j / 6
        width = 0.6 + 7 * math.sqrt(weight / pairs[0][0])
        yield (
            f'<path d="M{_xy(start)}Q{_xy(bend)} {_xy(end)}" fill="none" opacity="0.25" '
            f'stroke="{_colour(one)}" stroke-width="{width:.1f}"/>'
        )


def _labels(shown: list[Community], discs: list[Disc]) -> Iterator[str]:
    """Name the communities, the largest first, where a name would cover no other."""
    taken: list[tuple[complex, float]] = []
    for community, (centre, radius) in zip(shown, discs, strict=True):
        name = caption(community.name)
        at, half = centre + (radius + 12) * 1j, 3.5 * len(name)
        if radius > 10 and all(
            abs((at - other).real) > half + reach or abs((at - other).imag) > 14
            for other, reach in taken
        ):
            taken.append((at, half))
            yield (
                f'<text x="{at.real:.1f}" y="{at.imag:.1f}" fill="#1c2330" stroke="#f8f9fb" '
                f'stroke-width="3" paint-order="stroke">{text(name)}</text>'
            )
