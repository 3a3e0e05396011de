"""Setting a game's rules, and playing by them, through its forms and screens."""

from io import BytesIO

import pytest
from django.urls import reverse

from tests.support.evening import Tonight, roll_check, seated, send
from tests.support.markup import Markup, form_values
from tests.support.records import page_text, submit
from tests.support.screens import GmScreen, Phone, prepare
from tracker.engine.commands.flow import End
from tracker.engine.commands.roster import Refresh
from tracker.models import Campaign
from tracker.rulesets.custom import GAME
from tracker.rulesets.custom.rules.attack import Attack
from tracker.rulesets.custom.rules.healing import Deal
from tracker.services import archives, campaigns, imports
from tracker.services.writing import Rejected


def posted(gm, route, pk, to=None, **changes):
    fields = form_values(gm.get(reverse(route, args=[pk])))
    return Markup(gm.post(reverse(to or route, args=[pk]), fields | changes).text).text


def rules_of(campaign):
    campaign.refresh_from_db()
    return campaign.read_settings()


@pytest.fixture
def fight(gm, user):
    return GmScreen(gm, campaigns.create_sample(user, GAME))


def strike(screen, target, *dice):
    actor = screen.fight.find(screen.fight.current)
    screen.do(Attack(actor=actor.id, target=screen[target].id, weapon=actor.arsenal[-1].id), typed=dice[0])
    for faces in dice[1:]:
        assert screen.on_action("answer", typed=faces) is None


@pytest.mark.parametrize("start", GAME.starting_points, ids=lambda each: each.key)
def test_a_starting_point_is_stocked_and_its_form_saves_it_unchanged(gm, start):
    submit(gm, "campaign-new", name="Ours", game="custom", start=start.key)
    campaign = Campaign.objects.get()
    submit(gm, "campaign-edit", campaign.pk)
    assert rules_of(campaign) == start.settings
    assert campaign.characters.count() == len(start.library.characters)
    assert " attacks " in page_text(gm, "campaign-edit", campaign.pk)


def test_the_example_follows_the_form_and_saves_nothing(gm, custom):
    def example(**changes):
        return posted(gm, "campaign-edit", custom.pk, "campaign-example", **changes)

    assert "19 vs 14" in example()
    assert "Critical hit" in example(critical="14")
    assert "roll is a critical" not in example(critical="20")
    assert "come to 1 to 20, so no roll is a critical" in example(critical="25")
    assert "every roll is a critical" in example(critical="20", critical_end="low")
    assert "vs 9 " in example(whose="number", against="9")
    assert "no stat called “Luck”" in example(armour="Luck")
    assert rules_of(custom) == GAME.starting_point().settings


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"initiative": "d20 + Luck"}, "d20 + ▸Luck"),
        ({"stat_initiative": ""}, "d20 + ▸Initiative"),
        ({"stat_armourclass": ""}, "There is no stat called “Armour Class”"),
        ({"stat_might": ""}, "The formulas of Fence post, Longsword, Mace would go without it"),
        ({"stat_new-0": "d6"}, "could not tell “d6” from dice"),
        ({"stat_new-0": "MIGHT"}, "Another stat has this name"),
        ({"formula_burning": "d6 + Heat"}, "d6 + ▸Heat"),
        ({"health": "track", "steps": "Fine"}, "A track has 2 to 10 steps"),
        ({"meter_new-0": "Ammo"}, "Give its maximum"),
        ({"check_dice": "d6!"}, "do not explode"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_at_its_field(gm, custom, changes, words):
    assert words in posted(gm, "campaign-edit", custom.pk, **changes)
    assert rules_of(custom) == GAME.starting_point().settings


def test_a_weapon_that_names_a_missing_stat_is_refused(gm, custom):
    assert "2d6 + ▸Luck" in posted(gm, "weapon-new", custom.pk, name="Die", damage="2d6 + Luck")


def test_stats_can_swap_names_and_keep_their_values_formulas_and_history(gm, fight):
    campaign = fight.encounter.campaign
    strike(fight, "Bridge ogre", "10", "4")
    submit(gm, "campaign-edit", campaign.pk, stat_might="Wits", stat_wits="Might", stat_armourclass="Guard")
    ogre = page_text(gm, "character", campaign.characters.get(name="Bridge ogre").pk)
    assert "2d6 + Wits" in ogre
    assert "Wits 4" in ogre
    fight.do(Refresh())
    strike(fight, "Bridge ogre", "10", "4")
    assert fight["Bridge ogre"].lost == 14
    history = gm.get(reverse("fight-history", args=[fight.pk])).text
    assert history.index("d8 + Wits 3") < history.index("d8 + Might 3")


def test_a_dropped_stat_is_left_out_until_it_is_added_again(gm, custom):
    submit(gm, "campaign-edit", custom.pk, stat_might="", drop_anyway="on")
    assert "d20 + Training to hit · 2d8 damage" in page_text(gm, "weapons", custom.pk)
    submit(gm, "campaign-edit", custom.pk, **{"stat_new-0": "Might"})
    assert "2d8 + 4" in page_text(gm, "character", custom.characters.get(name="Bridge ogre").pk)


def load_rules(gm, campaign, content):
    return Markup(
        gm.post(reverse("rules-file", args=[campaign.pk]), {"rules": BytesIO(content)}, follow=True).text
    ).text


def test_rules_go_to_another_campaign_whose_sheets_keep_their_values(gm, user, custom):
    submit(gm, "campaign-edit", custom.pk, stat_initiative="Reflexes", critical="19")
    file = gm.get(reverse("rules-file", args=[custom.pk])).content
    other = campaigns.create_campaign(user, "Other", GAME, with_library=True, start="2d6")
    assert "They do not have Brawling, Shooting, Nerve, Armour." in load_rules(
        gm, other, file.decode().encode("utf-16")
    )
    rules, pell = rules_of(other), GAME.rules.sheet_format.load(other.characters.get(name="Pell").sheet)
    assert (rules.critical, rules.formula(rules.initiative).worked(pell.values(rules))) == (19, "d20 + Reflexes 2")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda file: b"name,hp", "not a file of rules"),
        (lambda file: file.replace(b'"schema": 1', b'"schema": 9'), "newer Roundkeeper"),
        (lambda file: file.replace(b'"d6"', b'"99d6"'), "damaged"),
        (lambda file: file + b" " * 200_000, "100 KB at most"),
    ],
)
def test_a_bad_file_of_rules_changes_nothing(gm, custom, change, words):
    assert words in load_rules(gm, custom, change(gm.get(reverse("rules-file", args=[custom.pk])).content))
    assert rules_of(custom) == GAME.starting_point().settings


def test_a_foe_needs_only_a_name_an_initiative_and_hit_points(gm, fight):
    url = reverse("quick-foe", args=[fight.pk])
    assert "Hit points: This field is required" in Markup(gm.post(url, {"name": "Troll"}).text).text
    gm.post(url, {"name": "Troll", "initiative": "18", "hit_points": "84"})
    troll = fight.fight.combatants[1]
    assert (troll.name, troll.initiative, troll.left, troll.shown) == ("Troll", 18, 84, "word")
    fight.next()
    form = next(each for each in fight.panel.controls if each.get("class") == "number")
    assert fight.use(form, chosen="x") == "Type a whole number from 0 to 9,999."
    assert fight.use(form, chosen="9") is None
    assert "Troll attacks Brannoc" in fight.board.text
    assert fight["Brannoc"].lost == 9


def test_copies_roll_their_own_hit_points_and_keep_them(gm, custom, app_dice):
    bandit = custom.characters.get(name="Marsh bandit")
    app_dice += [1, 1, 8, 7]
    submit(gm, "encounter-new", custom.pk, varied="on", **{f"count_{bandit.pk}_b": "2"})
    submit(gm, "character-edit", bandit.pk, stat_might="2")
    screen = GmScreen(gm, custom.encounters.get())
    screen.do(Refresh())
    assert [(c.most, c.sheet.stats["might"]) for c in screen.fight.combatants if c.side == "b"] == [(4, 2), (17, 2)]


def test_a_formula_in_a_foes_stat_block_is_rolled_for_the_gm_alone(fight, app_dice):
    phone, ogre = Phone(fight.encounter.campaign), fight["Bridge ogre"]
    fight.pick(selected=ogre.id)
    app_dice += [6, 5]
    assert (
        fight.use(next(each for each in fight.panel.controls if each.vals.get("with.formula") == "2d6 + Might")) is None
    )
    assert "Bridge ogre rolls 2d6 + Might" in fight.panel.text
    assert "= 15" in fight.board.text
    assert "rolls" not in phone.page.text


def test_a_stat_block_is_its_own_players_to_read_and_roll(gm, fight):
    campaign = fight.encounter.campaign
    ilse, wren = (campaign.characters.get(name=name) for name in ("Ilse", "Wren"))
    submit(gm, "character-edit", ilse.pk, block="<b>Stab</b> for d4 + agility, or 1d1. See ![x](http://x.test/1d6.png)")
    fight.do(Refresh())
    hers, his = seated(ilse), seated(wren)
    assert [each.vals["with.formula"] for each in hers.page.controls if "with.formula" in each.vals] == ["d4 + agility"]
    assert "<b>Stab</b>" in hers.page.text
    assert "Stab" not in his.client.get(reverse("seat-card", args=[campaign.pk, fight["Ilse"].id])).text
    assert "no longer here" in send(his, "roll", formula="d4 + Might", of=fight["Bridge ogre"].id)


def test_a_player_corrects_only_their_own_hit_points(fight):
    phone = seated(fight.encounter.campaign.characters.get(name="Ilse"))
    for targets in (["Wren"], ["Ilse", "Bridge ogre"]):
        assert "not yours" in phone.attempt(Deal(targets=[fight[name].id for name in targets], amount="3"))
    phone.do(Deal(targets=[fight["Ilse"].id], amount="3"))
    assert "Ilse takes 3, as its player says" in phone.page.text


def test_an_amendment_keeps_the_dice_and_asks_for_those_of_a_critical(fight):
    strike(fight, "Bridge ogre", "12", "5")
    entry = fight.encounter.latest.uid
    fight.do(Deal(targets=[fight["Bridge ogre"].id], amount="10"))
    fight.pick(amend=entry)
    fight.pick(**{"retyped:attack.0.d20": "20"})
    assert fight.use(fight.panel.entries[0], typed="8") is None
    assert fight.use(fight.panel.by_id("accept")) is None
    assert fight["Bridge ogre"].lost == 5 + 8 + 3 + 10


@pytest.mark.parametrize(
    ("start", "who", "asked", "card", "face", "verdict"),
    [
        ("d20", "Ilse", {"using": "agility", "number": 15}, "d20 + Agility 3 against 15 · 45%", "12", "Success"),
        ("percentile", "Dr Ashby", {"using": "notice", "number": -20}, "against 50 or under · 50%", "51", "Failure"),
    ],
)
def test_a_check(gm, user, start, who, asked, card, face, verdict):
    campaign = campaigns.create_campaign(user, "Ours", GAME, with_library=True, start=start)
    phone = seated(character := campaign.characters.get(name=who))
    Tonight(gm, campaign).ask(character, **asked)
    assert card in phone.page.text
    roll_check(phone, character, face)
    assert verdict in phone.page.text


def test_harm_lasts_is_reported_and_comes_through_an_archive(gm, user, fight):
    campaign = fight.encounter.campaign
    strike(fight, "Bridge ogre", "20", "88")
    fight.do(Deal(targets=[fight["Ilse"].id], amount="9"))
    fight.do(End())
    assert "Damage dealt" in page_text(gm, "report", fight.pk)
    assert campaign.characters.get(name="Brannoc").tallies.get().dealt == 19
    archives.export_campaign(campaign, archive := BytesIO())
    copy = archives.import_campaign(BytesIO(archive.getvalue()), user)
    assert copy.encounters.get().read_fight().find(fight["Ilse"].id).left == 15
    submit(gm, "campaign-edit", copy.pk, health="track")
    assert prepare(gm, copy, ("Ilse", "a"))["Ilse"].health.text == "Badly hurt"


def test_the_lab_has_a_monsters_own_attack(gm, custom):
    query = {"attacker": "Grey wolf", "target": "Ilse"}
    lab = Markup(gm.get(reverse("odds", args=[custom.pk], query=query)).text).text
    assert "50% to do harm" in lab
    assert "Grey wolf’s attack" in lab


def imported(campaign, text):
    plan = imports.apply([("monsters.csv", text.encode())], campaign)
    return {each.name: each.sheet for each in plan.roster.characters}, plan.roster


def test_monsters_arrive_by_the_campaigns_own_names(gm, custom):
    submit(gm, "campaign-edit", custom.pk, stat_might="Brawn")
    rows = "".join(
        f'Ogre {n},giant,11 (hide),"59 (7d10+21)",+4,+6,13 (2d8 + Brawn),10 ft,Roars for 2d6\n' for n in range(300)
    )
    sheets, roster = imported(custom, "Name,Type,AC,HP,Brawn,To hit,Damage,Range,Stat block\n" + rows)
    ogre, rules = sheets["Ogre 299"], rules_of(custom)
    assert custom.characters.filter(name__startswith="Ogre", kind="template").count() == 300
    assert (ogre.hit_points, ogre.hit_dice, ogre.attack, ogre.range, ogre.block) == (
        59,
        "7d10 + 21",
        "d20 + 6",
        2,
        "Roars for 2d6",
    )
    assert (rules.formula(ogre.damage).worked(ogre.values(rules)), ogre.stats["armourclass"]) == ("2d8 + Brawn 4", 11)
    assert len(roster.warnings) == 1


@pytest.mark.parametrize(
    ("cell", "points"), [("59", (59, "")), ("59.0", (59, "")), ("7d10 + 21", (59, "7d10 + 21")), ("9 hp", (9, ""))]
)
def test_hit_points_as_people_write_them(custom, cell, points):
    sheet = imported(custom, f"Name,Hit points\nOgre,{cell}")[0]["Ogre"]
    assert (sheet.hit_points, sheet.hit_dice) == points


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Name,HP\nOgre,12/20", "row 2, Hit points: “12/20” is not hit points"),
        ("Name,AC\nOgre,12", "Hit points: there is no such column"),
        ("Name,HP,Damage\nOgre,9,d6+Luck", "row 2, Damage formula: .*▸Luck"),
        ("Name,HP,Range\nOgre,9,3 miles", "not a number of spaces, or of ft"),
    ],
)
def test_a_bad_cell_is_named(custom, text, words):
    with pytest.raises(Rejected, match=words):
        imported(custom, text)


def test_every_bad_row_is_named_at_once_up_to_ten(custom):
    def faults(*rows):
        with pytest.raises(Rejected) as refusal:
            imported(custom, "\n".join(["Name,HP", *rows]))
        return str(refusal.value).splitlines()

    first, second = faults("Ogre,lots", "Imp,4", "Wolf,", "Bat,", "Rat,")
    assert "row 2, Hit points" in first
    assert second.endswith("row 4, Hit points: this is empty. The same goes for 2 more rows.")
    many = faults(*(f"Imp {n},{n}/20" for n in range(30)))
    assert (len(many), many[-1]) == (11, "There are more faults after these.")


@pytest.mark.parametrize(
    ("damage", "reach", "read"),
    [
        ("1d12+3 slashing", "melee", ("d12 + 3", 1)),
        ("13 (2d8 + 4) bludgeoning damage", "80/320 ft.", ("2d8 + 4", 64)),
        ("d6 + Might", "Touch", ("d6 + ⟦might:Might⟧", 1)),
    ],
)
def test_an_attack_as_a_book_gives_it(custom, damage, reach, read):
    imported(custom, f"Name,HP,Damage,Range\nOrc,15,{damage},{reach}")
    sheet = GAME.rules.sheet_format.load(custom.characters.get(name="Orc").sheet)
    assert (sheet.damage, sheet.range) == read


def test_a_table_with_no_hit_points_is_of_weapons(custom):
    assert [each.name for each in imported(custom, "Name,Attack,Damage\nSling,d20,d4")[1].weapons] == ["Sling"]


@pytest.mark.parametrize("start", ["d20", "percentile"])
def test_an_export_imports_as_no_change(gm, user, start):
    campaign = campaigns.create_campaign(user, "Ours", GAME, with_library=True, start=start)
    files = [(name, gm.get(reverse(f"{name}-csv", args=[campaign.pk])).content) for name in ("characters", "weapons")]
    preview = imports.preview(files, GAME, campaign)
    assert ({change.verb for change in preview.changes}, preview.roster.warnings) == ({"same"}, [])


@pytest.mark.parametrize("way_back", ["the file", "adding it"])
def test_a_renamed_stat_gets_its_values_back(gm, custom, way_back):
    file = gm.get(reverse("rules-file", args=[custom.pk])).content
    submit(gm, "campaign-edit", custom.pk, stat_might="Brawn")
    if way_back == "the file":
        load_rules(gm, custom, file)
    else:
        submit(gm, "campaign-edit", custom.pk, stat_might="", drop_anyway="on")
        submit(gm, "campaign-edit", custom.pk, **{"stat_new-0": "Brawn"})
    assert "2d8 + 4" in page_text(gm, "character", custom.characters.get(name="Bridge ogre").pk)


def test_dropping_a_stat_asks_about_an_attack_on_a_sheet(gm, custom):
    submit(gm, "campaign-edit", custom.pk, **{"stat_new-0": "Fangs"})
    submit(gm, "character-edit", custom.characters.get(name="Grey wolf").pk, damage="d6 + Fangs")
    assert "The formulas of Grey wolf would go" in posted(gm, "campaign-edit", custom.pk, stat_fangs="")


def test_harm_from_earlier_rules_outlasts_a_change_to_a_meter(gm, custom):
    ilse = custom.characters.get(name="Ilse")
    submit(gm, "character-edit", ilse.pk, lost="20")
    meter = {"meter_new-0": "Luck", "most_new-0": "3", "lasts_new-0": "lasts"}
    submit(gm, "campaign-edit", custom.pk, health="track", **meter)
    submit(gm, "character-edit", ilse.pk, moved_luck="1")
    assert "20 hit points short" in page_text(gm, "characters", custom.pk)
    submit(gm, "character-edit", ilse.pk, lost="0")
    assert "short" not in page_text(gm, "characters", custom.pk)
