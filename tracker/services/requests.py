"""What a live screen can ask."""

from typing import Annotated, Literal

from pydantic import Field

from tracker.analysis.amending import Amendment
from tracker.engine.documents import Frozen, Json

Short = Annotated[str, Field(max_length=200)]


class Reply(Frozen):
    """An answer to one prompt: typed faces, a count of successes, a choice, or the app's dice."""

    # Empty means the first prompt that is open.
    prompt: Short = ""
    typed: Short | None = None
    successes: Short | None = None
    chosen: tuple[Short, ...] | None = None
    # "rest" rolls every die still to come; "these" rolls this prompt alone.
    roll: Literal["rest", "these"] | None = None


class Request(Frozen):
    """Each kind carries only the precondition that it relies on, so that unrelated requests never conflict."""

    id: str = Field(pattern=r"^[\w-]{1,40}$")
    do: Literal[
        "command",
        "answer",
        "take-back",
        "insist",
        "cancel",
        "undo",
        "redo",
        "ask-undo",
        "agree-undo",
        "refuse-undo",
        "approve",
        "decline",
        "withdraw",
        "amend",
        "amend-answer",
        "amend-take-back",
        # These are no step of a fight. See `evening.py`.
        "roll",
        "reveal-line",
        "ask",
        "check",
        "check-pick",
        "withdraw-check",
    ] = "command"
    command: Json = {}
    reply: Reply | None = None
    # For a command that belongs to one turn.
    turn: Short | None = None
    # For an answer, and whatever else concerns the action in progress. For an approval, the proposal.
    action: Short = ""
    # For undo and redo. For an amendment, the last step that its preview took in.
    entry: Short = ""
    amendment: Amendment | None = None
    # What was filled in, for a request that is no command.
    values: Annotated[dict[Short, Short], Field(max_length=20)] = {}
