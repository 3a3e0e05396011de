"""Fitting an action into a dock or onto a phone."""

import json

from tracker.controls.actions import Composer
from tracker.controls.draft import CHIP, DraftFields
from tracker.controls.parts import Chip, Field, Menu, Part, Tag, Term
from tracker.engine.copying import replace
from tracker.engine.prompts import Option

CHIPS_IN_THE_DOCK = 5
CHIPS_ON_A_PHONE = 3


def compacted(composer: Composer, draft: DraftFields, *, for_phone: bool) -> Composer:
    """Leaves a few chips in view, and any that is on or has been touched. The rest are folded, by their fields."""
    fields = [_as_menu(field) if field.one_of else field for field in composer.fields]
    fields += [Field("Options", composer.options)] if composer.options else []
    optional = [chip for field in fields if not field.folded for chip in field.parts if _is_optional(chip, composer)]
    room = CHIPS_ON_A_PHONE if for_phone else CHIPS_IN_THE_DOCK
    room -= sum(field.one_of and not field.folded for field in composer.fields)
    likely = sorted(optional, key=lambda chip: not (isinstance(chip, Chip) and chip.likely))[: max(room, 0)]

    def stays(part: Part, field: Field) -> bool:
        if isinstance(part, Chip) and part in optional:
            return part in likely or part.on or _drafted_field(part) in draft
        if isinstance(part, Term):
            return for_phone
        # A pool's base, and what is always added to it, go with its other chips.
        is_fixed = isinstance(part, Tag) or (isinstance(part, Chip) and for_phone and not part.draft)
        return not (is_fixed and any(each in optional for each in field.parts))

    shown, folded = list[Field](), list[Field]()
    for field in fields:
        staying = () if field.folded else tuple(part for part in field.parts if stays(part, field))
        shown.append(replace(field, parts=staying))
        rest = tuple(part for part in field.parts if part not in staying)
        label = "Keywords" if all(isinstance(part, Term) for part in rest) else field.label
        folded.append(replace(field, label=label, parts=rest, folded=True))
    return replace(composer, fields=tuple(field for field in (*shown, *folded) if field.parts), options=())


def _drafted_field(chip: Chip) -> str:
    return next(iter(json.loads(chip.draft or "{}")), "")


def _is_optional(part: Part, composer: Composer) -> bool:
    return isinstance(part, Chip) and (part in composer.options or CHIP in _drafted_field(part))


def _as_menu(field: Field) -> Field:
    chips = [part for part in field.parts if isinstance(part, Chip)]
    name = _drafted_field(chips[0])
    options = tuple(Option(json.loads(chip.draft)[name], chip.label) for chip in chips)
    chosen = next((option.value for option, chip in zip(options, chips, strict=True) if chip.on), "")
    options = options if chosen else (Option("", f"{field.label}…"), *options)
    return replace(field, parts=(Menu(label=field.label, field=name, options=options, value=chosen),))
