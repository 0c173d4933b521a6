"""What an array knows beside its pixels: its axes, voxel size, channels and frame interval."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from climg import _core
from climg._placement import Names, Placement, Z

Spacing = float | str | Sequence[float | str | None] | None

# How a channel is shown and was recorded: its colour and lookup table, with three bytes for each
# colour, its two wavelengths, and its display range.
Look = tuple[bytes, bytes, float | None, float | None, tuple[float, float] | None]


class Metadata(NamedTuple):
    """It holds only under the placement of the array that has it."""

    spacing: tuple[float | None, ...] = (None, None, None)
    unit: str = "pixel"
    channel_names: tuple[str, ...] = ()
    looks: tuple[Look, ...] = ()
    rgb: bool = False
    frame_interval: float | None = None

    @classmethod
    def of(cls, info: _core.Info) -> Metadata:
        return cls(*info.metadata)

    def with_spacing(self, spacing: Spacing) -> Metadata:
        """With a voxel size as users give it, unless that is None."""
        return self if spacing is None else Metadata.of(_core.Info((1,) * 5, 0, spacing, self))

    def with_lengths(self, sizes: Sequence[float | None], units: Sequence[object]) -> Metadata:
        """With another library's voxel size along z, y and x.

        If a unit is not a length, only the ratios count. Beside a length, a bare number is unknown.
        """
        texts = [
            f"{size!r} {unit}" if size and unit not in (None, "", "pixel") else None
            for size, unit in zip(sizes, units, strict=True)
        ]
        try:
            return self.with_spacing(texts if any(texts) else sizes)
        except ValueError:
            return self.with_spacing(sizes)

    def under(self, placement: Placement, own: Placement) -> Metadata:
        """What still holds if its array, which has the placement `own`, is given another."""
        is_padded = placement.places[-len(own.places) :] == own.places
        if is_padded:
            return self
        spacing = list(self.spacing)
        for new, old in zip(reversed(placement.places), reversed(own.places), strict=False):
            if new >= Z:
                spacing[new - Z] = self.spacing[old - Z] if old >= Z else None
        return Metadata(tuple(spacing), self.unit)

    def on_another_scale(self) -> Metadata:
        """What still holds when the pixels get other values."""
        return self._replace(looks=tuple((*look[:4], None) for look in self.looks))

    def in_common_with(self, other: Metadata) -> Metadata:
        ours = self if self.unit == other.unit else self._replace(spacing=UNKNOWN.spacing)
        return Metadata._make(
            own if own == theirs else unknown
            for own, theirs, unknown in zip(ours, other, UNKNOWN, strict=True)
        )


UNKNOWN = Metadata()


class Described:
    """An array that knows its placement and metadata."""

    __slots__ = ()

    def _description(self) -> tuple[Placement | None, Metadata]:
        raise NotImplementedError

    def _metadata_under(self, placement: Placement) -> Metadata:
        own, metadata = self._description()
        return metadata.under(placement, own or placement)

    def _names(self) -> Names:
        """What `names_of` gives for it."""
        placement = self._description()[0]
        return () if placement is None else tuple(placement.letters)

    def _letters(self) -> str:
        letters = "".join(Described._names(self))
        return letters.replace("C", "S") if self._description()[1].rgb else letters

    @property
    def spacing(self) -> tuple[float | None, ...]:
        """The voxel size along z, y and x in `unit`, with None where it is unknown."""
        return self._description()[1].spacing

    @property
    def unit(self) -> str:
        return self._description()[1].unit

    @property
    def channels(self) -> tuple[str, ...]:
        """The name of each channel, or none at all if they are unknown."""
        return self._description()[1].channel_names

    @property
    def frame_interval(self) -> float | None:
        """The time from one frame to the next in seconds, or None if it is unknown."""
        return self._description()[1].frame_interval
