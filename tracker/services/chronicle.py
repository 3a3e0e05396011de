"""What the GM writes into the campaign's record between fights."""

from datetime import date
from typing import IO, Any

from tracker.engine import limits
from tracker.models import Character, Note
from tracker.models.records import new_id
from tracker.services import handouts, pictures
from tracker.services.writing import Rejected, writing

PICTURE_EDGE = 1600


def note_picture(upload: IO[bytes]) -> bytes:
    return pictures.as_webp(pictures.upright(upload, PICTURE_EDGE))


def save_note(note: Note, picture: bytes | None = None, **values: Any) -> None:
    """A new `picture` goes at the end of its text."""
    with writing(note.campaign_id):
        for field, value in values.items():
            setattr(note, field, value)
        if picture:
            uid = note.campaign.pictures.create(uid=f"note-{new_id()}", webp=picture).uid
            # Not the file's name, which may say more than the players are to know.
            note.text = f"{note.text}\n\n![Picture](picture:{uid})".lstrip()
        if picture and (
            len(Note.PICTURE.findall(note.text)) > limits.NOTE_PICTURES or note.text[limits.NOTES_LENGTH :]
        ):
            most = f"{limits.NOTE_PICTURES} pictures and {limits.NOTES_LENGTH:,} characters"
            raise Rejected(f"There is no room for that picture. A note holds {most}.")
        note.save()
        handouts.keep_in_step(note)


def delete_note(note: Note) -> None:
    with writing(note.campaign_id):
        note.delete()
        for uid in Note.PICTURE.findall(note.text):
            if not note.campaign.journal.filter(text__contains=uid).exists():
                note.campaign.pictures.filter(uid=uid).delete()
        note.campaign.stamp_evening()


def record_recovery(character: Character, condition: Any, *, kind: str, date: date, note: str) -> None:
    game = character.campaign.game
    after = game.rules.condition_format.dump(condition)
    with writing(character.campaign_id):
        character.refresh_from_db()
        if not game.presenter.fit_to_fight(game.rules.condition_format.load(character.condition)):
            raise Rejected(f"{character} is past rest or treatment. If that is a mistake, put it right under “Edit”.")
        if after == character.condition:
            raise Rejected(f"{character} is in that state already. Pick the state that the recovery leads to.")
        character.recoveries.create(kind=kind, date=date, note=note, before=character.condition, after=after)
        character.condition = after
        character.save(update_fields=["condition"])
