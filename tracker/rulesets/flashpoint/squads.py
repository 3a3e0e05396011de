"""Flashpoint's squads: what can be bought, what a squad comes to, and how it enters a match."""

from collections.abc import Iterable, Mapping, Sequence

from tracker.engine.command import Command
from tracker.engine.commands.roster import Add, Arrival
from tracker.engine.copying import replace
from tracker.engine.prompts import Option
from tracker.engine.state import CharacterSnapshot, WeaponSnapshot
from tracker.rulesets.base.squads import Ending, Fielded, Member, Offer, Reckoning, SquadList, SquadRules, Stock, Terms
from tracker.rulesets.flashpoint.content.costs import LAUNCH_EXTRAS
from tracker.rulesets.flashpoint.content.library import ENERGY_DAGGER
from tracker.rulesets.flashpoint.content.squad_limits import CASUAL_PLACES, broken_limits, most_of, places_of
from tracker.rulesets.flashpoint.rules.keywords import ITEMS, item_named
from tracker.rulesets.flashpoint.rules.mustering import Equip
from tracker.rulesets.flashpoint.rules.scenarios import DEFAULT_SCENARIO, SCENARIOS, Scenario
from tracker.rulesets.flashpoint.rules.scoring import Concede, Score, SetScenario, TypeResult
from tracker.rulesets.flashpoint.rules.sheets import SHEET, WEAPON, Settings, Sheet
from tracker.rulesets.flashpoint.rules.state import Match, TypedResult
from tracker.rulesets.flashpoint.screen.cards import BY_HAND, effect_of
from tracker.rulesets.flashpoint.screen.match import brief

HAS_GONE = "{} is no longer in the campaign, and is left out."


def _scenario(terms: Terms) -> Scenario:
    scenario = SCENARIOS.get(terms.scenario, DEFAULT_SCENARIO)
    return scenario if terms.target is None else scenario.model_copy(update={"target": terms.target})


class FlashpointSquads(SquadRules):
    usual_limits = (200, 150, 250)
    scenarios = tuple(Option(key, each.name) for key, each in SCENARIOS.items())
    extras = LAUNCH_EXTRAS
    more_weapons = (ENERGY_DAGGER,)
    cost_fields = ("points", "most", "loadouts")

    def loadouts(self, model: CharacterSnapshot) -> tuple[Offer, ...]:
        sheet = SHEET.load(model.sheet)
        carried = tuple(dict.fromkeys(weapon.name for weapon in model.weapons))
        choices = [(each.weapons, each.points) for each in sheet.loadouts] or [(carried, None)]
        return tuple(
            Offer(name=model.name, weapons=weapons, points=sheet.points if own is None else own, most=sheet.most)
            for weapons, own in choices
        )

    def with_loadouts(self, sheet: Sheet, points: Sequence[int | None], most: int) -> Sheet:
        loadouts = tuple(
            each.model_copy(update={"points": cost if position else None})
            for position, (each, cost) in enumerate(zip(sheet.loadouts, points, strict=False))
        )
        return sheet.model_copy(update={"points": points[0], "most": most, "loadouts": loadouts})

    def with_weapon_renamed(self, sheet: Sheet, old: str, new: str) -> Sheet:
        loadouts = tuple(
            each.model_copy(update={"weapons": tuple(new if name == old else name for name in each.weapons)})
            for each in sheet.loadouts
        )
        return sheet.model_copy(update={"loadouts": loadouts})

    def weapon(self, profiles: Sequence[WeaponSnapshot]) -> Offer:
        stats = min((WEAPON.load(each.stats) for each in profiles), key=lambda each: each.points is None)
        return Offer(name=profiles[0].name, points=stats.points, most=most_of(stats))

    def effect(self, name: str) -> str:
        rule = ITEMS.get(item_named(name))
        return (rule and rule.__doc__) or effect_of(name) or BY_HAND

    def reckon(self, squad: SquadList, stock: Stock) -> Reckoning:
        gone: list[str] = []

        def extras(kind: str, names: Iterable[str]) -> tuple[Offer, ...]:
            held = {each.name: each for each in stock.extras if each.kind == kind}
            return tuple(
                Offer(name=name, points=held[name].points, most=held[name].most)
                if name in held
                else Offer(name=name, points=None)
                for name in names
            )

        def fielded(member: Member) -> Fielded:
            model = stock.models[member.record_id]
            loadouts = self.loadouts(model)
            loadout = next((each for each in loadouts if each.title == member.loadout), loadouts[0])
            if member.loadout not in ("", loadout.title):
                gone.append(f"{model.name} no longer comes with {member.loadout}. Pick its loadout again.")
            gone.extend(HAS_GONE.format(n) for n in (*loadout.weapons, *member.weapons) if n not in stock.weapons)
            weapons = (self.weapon(stock.weapons[name]) for name in member.weapons if name in stock.weapons)
            return Fielded(
                member=member, model=model, loadout=loadout, bought=(*weapons, *extras("item", member.items))
            )

        members = tuple(fielded(member) for member in squad.members if member.record_id in stock.models)
        gone += [HAS_GONE.format("One of its models")] * (len(members) < len(squad.members))
        orders, upgrades = extras("order", squad.orders), extras("upgrade", squad.upgrades)
        points = sum(each.points for each in members) + sum(each.points or 0 for each in orders + upgrades)
        reckoning = Reckoning(
            members=members,
            orders=orders,
            upgrades=upgrades,
            size=points if squad.limit else sum(map(places_of, members)),
            room=squad.limit or CASUAL_PLACES,
            unit="points" if squad.limit else "places",
            broken=(),
        )
        return replace(reckoning, broken=tuple(dict.fromkeys([*broken_limits(reckoning, stock), *gone])))

    def brief(self, terms: Terms) -> str:
        scenario = _scenario(terms)
        return brief(scenario) + (" Each squad’s first model is its VIP." if scenario.kills == "vip" else "")

    def settings_for(self, terms: Terms, settings: Settings) -> Settings:
        return settings.model_copy(update={"rolled_initiative": False, "enter_dice": terms.own_dice})

    def set_up(self, terms: Terms, squads: Mapping[str, Reckoning], stock: Stock) -> list[Command]:
        def arrival(side: str, each: Fielded) -> Arrival:
            names = dict.fromkeys((*each.loadout.weapons, *each.member.weapons))
            weapons = tuple(profile for name in names for profile in stock.weapons.get(name, ()))
            # As a template, it can be at several tables at once.
            recruit = each.model.model_copy(update={"kind": "template", "weapons": weapons})
            return Arrival(recruit=recruit, ids=(each.member.id,), side=side)

        return [
            SetScenario(key=_scenario(terms).key, target=terms.target),
            Add(arrivals=tuple(arrival(side, each) for side, squad in squads.items() for each in squad.members)),
            *(
                Equip(
                    side=side,
                    items={each.member.id: each.member.items for each in squad.members},
                    orders=tuple(each.name for each in squad.orders),
                    upgrades=tuple(each.name for each in squad.upgrades),
                )
                for side, squad in squads.items()
            ),
        ]

    def concession(self, side: str) -> Command:
        return Concede(side=side)

    def typed_result(self, scores: Mapping[str, int], winner: str) -> Command:
        return TypeResult(result=TypedResult(scores=dict(scores), winner=winner))

    def ending(self, fight: Match) -> Ending:
        if fight.typed:
            return "typed"
        return "conceded" if fight.conceded else ""

    def needs_a_referee(self, fight: Match, command: Command) -> str | None:
        if not isinstance(command, Score):
            return None
        if 0 < fight.scenario.target <= fight.score(command.side):
            return "That side has reached the target already."
        if not (fight.scenario.objective and command.points == 1):
            return "At a table, players score objectives one at a time. The organiser can correct a score."
        return None
