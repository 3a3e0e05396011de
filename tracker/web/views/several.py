"""One condition for several combatants."""

from django.http import Http404, HttpRequest, HttpResponse

from tracker.engine.commands.several import ForEach
from tracker.engine.story import count
from tracker.services import play
from tracker.web import access
from tracker.web.forms.fights import EffectForm
from tracker.web.views.shared import close_dialog, dialog, posted, saved


def add_effect(request: HttpRequest, pk: int, who: str) -> HttpResponse:
    encounter = access.encounter(request, pk)
    fight, ids = encounter.read_fight(), who.split(",")
    holders = [c for c in fight.combatants if c.id in ids]
    if not holders:
        raise Http404
    form = EffectForm(
        posted(request),
        game=encounter.campaign.game,
        fight=fight,
        holder=holders[0],
        settings=encounter.campaign.read_settings(),
    )
    if saved([form], lambda: play.run(encounter, ForEach.of([c.id for c in holders], form.command()), form.request_id)):
        return close_dialog(request, encounter)
    title = f"A condition for {count(len(holders), 'combatant')}"
    return dialog(request, "encounters/condition.html", {"title": title, "forms": [form], "verb": "Add the condition"})
