"""Two fights, or two evenings, that differ only in secrets must look the same to players, whatever those players do."""

import re
from datetime import date
from functools import partial
from itertools import zip_longest
from random import Random

import pytest
from django.test import Client
from django.urls import reverse

from tests.support.evening import Tonight, roll_check, seated, send, with_picture, write_note
from tests.support.faces import with_portrait
from tests.support.monkey import offered
from tests.support.records import submit
from tests.support.screens import Phone, make_character, normalised, prepare, pushed_by
from tests.support.small_game import Punch, SetLeft
from tracker.engine.commands.flow import NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.secrets import SetSecret
from tracker.engine.faces import Face
from tracker.models import Note
from tracker.rulesets import GAMES
from tracker.rulesets.beyond.rules.attack import Attack
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.custom.rules import attack as custom_attack
from tracker.rulesets.custom.rules import overrides
from tracker.rulesets.custom.rules.settings import SETTINGS
from tracker.rulesets.custom.rules.written import keys_in
from tracker.rulesets.flashpoint.content.parsing import read_keywords
from tracker.rulesets.flashpoint.rules.overrides import SetHealth, SetShields
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.services import campaigns, gear, handouts, maps, play


class Beyond:
    """The foes are always hit and always miss, whichever numbers they have, so that the open facts agree."""

    settings = {"defense_base": 0, "strong_margin": 0}

    @staticmethod
    def cast(campaign, variant):
        hero = make_character(campaign, "Hero", weapons=["Gauss carbine"], ranged=4, melee=4, defense=30, initiative=20)
        foe = ["Raider", "Assassin"][variant]
        make_character(
            campaign, f"{foe} X", "template", ["Snub pistol"], defense=variant, melee=3 * variant, ranged=2 * variant
        )
        return {"character": hero.pk}, f"{foe} X"

    @staticmethod
    def hurt(foe, variant):
        return [SetWound(who=foe.id, wound=3), SetWound(who=foe.id, wound=variant)]

    @staticmethod
    def attack(foe, hero):
        return Attack(actor=foe.id, target=hero.id, weapon="unarmed", anyway=True)


class Flashpoint:
    settings = {}

    @staticmethod
    def cast(campaign, variant):
        make_character(
            campaign, "Hero", "template", ["MA40 Assault Rifle", "Fragmentation Grenade"], health=20, armour=20
        )
        foe, keywords = ["Brute", "Elite"][variant], read_keywords(f"Energy Shield ({1 + variant})")
        make_character(
            campaign, foe, "template", ["M392 DMR"], health=19 + variant, armour=1 + variant, keywords=keywords
        )
        return {"side": "a"}, foe

    @staticmethod
    def hurt(foe, variant):
        return [SetHealth(who=foe.id, left=16 + 3 * variant), SetShields(who=foe.id, shields=2 * variant)]

    @staticmethod
    def attack(foe, hero):
        return Shoot(actor=foe.id, target=hero.id, weapon=foe.weapons[0].id, anyway=True)


class Brawl:
    settings = {}

    @staticmethod
    def cast(campaign, variant):
        hero = make_character(campaign, "Hero", might=20, guard=40)
        foe = ["Thug", "Bouncer"][variant]
        make_character(campaign, foe, "template", might=variant, guard=5 + variant, vigour=90 + 9 * variant)
        return {"character": hero.pk}, foe

    @staticmethod
    def hurt(foe, variant):
        return [SetLeft(who=foe.id, left=80 + 15 * variant)]

    @staticmethod
    def attack(foe, hero):
        return Punch(actor=foe.id, target=hero.id, anyway=True)


class Custom:
    """The hero always hits, for the same damage, and the foes always miss."""

    settings = {}

    @staticmethod
    def cast(campaign, variant):
        settings = campaign.read_settings()
        sure, hopeless = ("d4 - 900", "d4 + 900") if settings.under else ("d4 + 900", "d4 - 900")
        campaign.settings = SETTINGS.dump(settings.model_copy(update={"critical": None}))
        campaign.save(update_fields=["settings"])
        ahead = dict.fromkeys(settings.names, 99)
        hero = make_character(campaign, "Hero", stats=ahead, hit_points=900, attack=sure, damage="d4 + 2")
        foe = ["Thug", "Assassin"][variant]
        # Its initiative is public, so that stat is the same.
        stats = {key: 3 * variant * (key not in keys_in(settings.initiative)) for key in settings.names}
        sheet = {"hit_points": 90 + 9 * variant, "block": f"Plan {variant}", "damage": f"d6 + {variant}"}
        make_character(campaign, foe, "template", stats=stats, attack=f"{hopeless} + {variant}", **sheet)
        return {"character": hero.pk}, foe

    @staticmethod
    def hurt(foe, variant):
        return [overrides.SetLeft(who=foe.id, left=left) for left in (0, foe.most - variant * (1 if foe.track else 20))]

    @staticmethod
    def attack(foe, hero):
        return custom_attack.Attack(actor=foe.id, target=hero.id, weapon="own", anyway=True)


@pytest.fixture
def game(each_game):
    return each_game


def everything_received(gm, user, game, monkeypatch, seed, variant):
    kit, random = (
        {"beyond": Beyond, "flashpoint": Flashpoint, "brawl": Brawl, "custom": Custom}[game.rules.key],
        Random(seed),
    )

    def reseed(number):
        monkeypatch.setattr(play, "roll_die", partial(Random(f"{seed} {number}").randint, 1))

    campaign = campaigns.create_campaign(user, "Same", game, with_library=True)
    secrets = dict.fromkeys(["foes_nameless", "foes_hide_numbers", "foes_hide_health"], "on")
    submit(gm, "campaign-edit", campaign.pk, notes=f"Plot {variant}", **secrets, **kit.settings)
    campaign.refresh_from_db()
    seat, foe_name = kit.cast(campaign, variant)
    face = {"icon": ["cat", "dog"][variant], "colour": ["lime", "plum"][variant]}
    portrait = with_portrait(campaign, foe_name, **face)
    # Ids are normalised below, so the two differ in whether there is a portrait at all.
    campaign.characters.filter(name=foe_name).update(portrait=portrait if variant else "")
    screen = prepare(gm, campaign, ("Hero", "a"), (foe_name, "b", 2), *[(foe_name, "b", 1, True)][:variant])
    hero, *foes = [c for c in screen.fight.combatants if not c.hidden]
    lurkers = [c for c in screen.fight.combatants if c.hidden]
    if seed % 2:
        maps.set_map(screen.encounter, game.blank_map, "map")
        for column, combatant in enumerate([hero, *foes]):
            screen.do(Move(actor=combatant.id, to=(2 * column, 2)))
    reseed("start")
    screen.start()
    phone, display, received = Phone(campaign, **seat), Client(), []
    if seed % 2:
        # Its player then has a log of their own.
        screen.do(SetSecret(who=hero.id, what="numbers", on=True))

    for number in range(36):
        current = screen.fight.find(screen.fight.current)
        if screen.encounter.pending is None:
            for command in (c for foe in foes for c in kit.hurt(foe, variant)):
                screen.attempt(command)
            for lurker in lurkers if seed % 2 else ():
                screen.attempt(Move(actor=lurker.id, to=(number % 5, 2 + number % 2), place=True, anyway=True))
        reseed(number)
        if current.id == hero.id or screen.encounter.pending:
            # Chance alone might never attack, so the first three moves do.
            phone.pick(**({"sheet": "open"} if number < 3 else {}))
            rolls = [each for each in phone.panel.controls if each.vals.get("roll") == "rest" and number < 3]
            weights, moves = zip(*offered(phone, random), strict=True)
            if rolls:
                phone.use(rolls[0])
            else:
                random.choices(moves, weights)[0]()
            received.append(phone.panel.html + phone.reply.notice.html)
        else:
            screen.do(kit.attack(current, hero), roll="rest")
            reseed(number)
            screen.do(NextTurn())
        while screen.fight.find(screen.fight.current).hidden:
            reseed(number)
            screen.do(NextTurn())
        token = campaign.display_token
        received += [phone.page.html, phone.pushed, pushed_by(display, reverse("table-stream", args=[token]))]
        received.append(pushed_by(phone.client, reverse("seat-news", args=[campaign.pk])))
    assert {foe.face for foe in foes} == {Face(**face, portrait=portrait if variant else "")}
    received.append(str(phone.client.get(reverse("seat-face", args=[campaign.pk, portrait])).status_code))
    received.append(str(display.get(reverse("table-face", args=[token, portrait])).status_code))
    return [normalised(text) for text in received]


def assert_alike(plain, secret):
    for one, other in zip(plain, secret, strict=True):
        for n, (line, its_twin) in enumerate(zip_longest(one.split("<"), other.split("<"))):
            assert line == its_twin, [text.split("<")[n - 3 : n + 4] for text in (one, other)]


@pytest.mark.parametrize("seed", range(2))
def test_players_receive_the_same_pages_fragments_and_streams(gm, user, game, monkeypatch, seed):
    plain, secret = (everything_received(gm, user, game, monkeypatch, seed, variant) for variant in (0, 1))
    assert_alike(plain, secret)
    assert any(re.search(r"Hero</span> (shoots|strikes|attacks|assaults|blazes|throws)", text) for text in plain)


def all_of_an_evening(gm, user, variant):
    """Juno's phone, a watcher's and the display. Kade's player is in on some of what differs."""
    campaign = campaigns.create_campaign(user, "Same", GAMES["beyond"], with_library=True)
    juno, kade = (make_character(campaign, name, attributes={"mind": 2}) for name in ("Juno", "Kade"))
    hers, his, watcher, display, tonight = seated(juno), seated(kade), Phone(campaign), Client(), Tonight(gm, campaign)
    pk, token, received = campaign.pk, campaign.display_token, []

    def receive():
        received.append(pushed_by(display, reverse("table-stream", args=[token])))
        for phone in (hers, watcher):
            received.extend([phone.pushed, pushed_by(phone.client, reverse("seat-news", args=[pk]))])

    # Both numbers are passed, so that the open facts agree.
    tonight.ask(juno, number=[4, 11][variant], secret="on", what="sneak past")
    receive()
    roll_check(hers, juno, "55")
    receive()
    secret = with_picture(campaign, title="The traitor", text="It is Voss") if variant else None
    if secret:
        make_character(campaign, "Voss", "named")
        prepare(gm, campaign, ("Voss", "b"), name="The ambush")
        submit(gm, "weapon-new", pk, name="Traitor’s knife")
        handouts.show_to(secret, [his.seat])
        write_note(campaign, "Plans", "The traitor strikes", date=date(2020, 1, 1))
        submit(gm, "character-edit", juno.pk, notes="She suspects the traitor")
        submit(his.client, "seat-character", pk, kade.pk, player_notes="I am the traitor")
        gear.add(campaign, None, str(kade.pk), "Traitor’s badge", 1)
        tonight.ask(kade, what="hide the traitor’s badge")
        # More than a log shows, in case they could push an open line off its end.
        for screen in [tonight, his] * 16:
            send(screen, "roll", formula="d20 + 77", secret="on")
        assert "It is Voss" in his.page.text
    handouts.show_to_all(
        write_note(campaign, "The dock", f"[[{['Nobody', 'Voss'][variant]}|A stranger]] and [[The ambush]]")
    )
    receive()
    gm.post(reverse("previously", args=[pk]))
    receive()
    uid = Note.PICTURE.findall(secret.text)[0] if secret else "note-000000000000"
    pages = [
        *(
            reverse(f"seat{end}", args=[pk])
            for end in ("", "-record", "-previously", "-gear", "-whole-record", "-change")
        ),
        *(
            reverse("seat-search", args=[pk], query={"q": q})
            for q in ("traitor", "voss", "ambush", "77", "11", "a", "sneak")
        ),
        reverse("seat-character", args=[pk, juno.pk]),
        reverse("seat-note", args=[pk, secret.slug if secret else "000000000000"]),
        reverse("seat-note-picture", args=[pk, uid]),
        reverse("table-note-picture", args=[token, uid]),
    ]
    received += [phone.client.get(page).text for phone in (hers, watcher) for page in pages]
    # The keys of the two player characters, which are open.
    keys = re.compile(rf'(value="|id="gear-)({juno.pk}|{kade.pk})\b')
    return [keys.sub(r"\1", normalised(text)) for text in received]


def test_secret_numbers_private_handouts_and_searches_give_nothing_away(gm, user):
    plain, secret = (all_of_an_evening(gm, user, variant) for variant in (0, 1))
    assert_alike(plain, secret)
    for words in ("against a secret number", "sneak past (Mind)", "A stranger"):
        assert any(words in text for text in plain)
