"""A GM defines a game, imports its monsters and plays it to the end."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.room import button, current, fill, let_through, log, new_encounter, new_record, press, row, settle


def test_a_game_from_its_rules_to_its_report(room, audit):
    gm = room.gm
    gm.get_by_role("link", name="New campaign").click()
    fill(gm, name="Hollow Hills")
    expect(gm.get_by_label("Nothing but hit points")).to_be_hidden()
    gm.get_by_role("radio", name="Your own game").check()
    gm.get_by_label("Nothing but hit points").check()
    button(gm, "Create campaign").click()

    gm.get_by_role("link", name="Settings").click()
    example = gm.get_by_role("region", name="Worked example")
    gm.get_by_label("Stat 1", exact=True).fill("Guard")
    gm.get_by_label("Stat 1: Usually").fill("12")
    gm.get_by_label("Stat 2", exact=True).fill("Grit")
    fill(gm, initiative="d20 + Luck")
    expect(example).to_contain_text("d20 + ▸Luck")
    fill(gm, initiative="d20 + Grit", against="Guard", critical="20")
    gm.get_by_label("Against").select_option("A stat of the target")
    expect(example).to_contain_text("vs 12")
    audit(gm, "own rules")
    button(gm, "Save").click()

    new_record(gm, "weapon", name="Spear", attack="d20 + Grit", damage="d8 + Grit")
    new_record(gm, "character", "Spear", name="Tam", hit_points="30", stat_grit="3", block="Salve: d4 + Grit")
    gm.get_by_role("navigation").get_by_role("link", name="Templates").click()
    gm.get_by_role("link", name="Import").click()
    fill(gm, pasted="Name\tHP\tGuard\tAttack\tDamage\nHill ogre\t59 (7d10+21)\t11\t+6\t2d8+4\nRat\t2\t10\t+1\t1")
    button(gm, "Preview").click()
    button(gm, "Import").click()
    new_encounter(gm, {"Hill ogre: Foes": 1})
    phone = room.phone("Tam", width=360)

    def tap(*faces):
        for face in faces:
            phone.get_by_role("group", name="Tap what you rolled").get_by_role("button", name=face, exact=True).tap()
            settle(phone)

    press(gm, "n")
    tap("2")
    expect(row(gm, "Tam").locator(".rank")).to_have_text("5")
    press(gm, "1", "8", "n")
    expect(current(gm)).to_have_text("Hill ogre")
    # A typed d20, and then the damage dice as one total.
    press(gm, "9", "t", "1", "1", "t")
    expect(row(phone, "Tam")).to_contain_text("15/30")
    audit(gm, "own fight")

    row(gm, "Tam").get_by_role("button", name="Health").click()
    press(gm, "4")
    gm.get_by_role("group", name="Hit points").get_by_role("button", name="Heal").click()
    expect(row(phone, "Tam")).to_contain_text("19/30")
    press(gm, "n")

    button(phone, "Attack").tap()
    tap("20")
    expect(phone.get_by_text("Critical hit. Damage: 2d8 + Grit")).to_be_visible()
    audit(phone, "own damage")
    tap("8", "7")
    expect(row(gm, "Hill ogre")).to_contain_text("41/59")
    expect(row(phone, "Hill ogre")).to_contain_text("Hurt")
    expect(phone.locator("body")).not_to_contain_text("/59")

    button(phone, "Heal").tap()
    phone.get_by_label("How much").fill("d4 + Grit")
    tap("2")
    expect(row(gm, "Tam")).to_contain_text("24/30")

    # A second Enter has nothing to send.
    row(gm, "Hill ogre").get_by_role("button", name="Health").click()
    press(gm, "2", "0", "Enter", "Enter")
    expect(row(gm, "Hill ogre")).to_contain_text("21/59")
    press(gm, "x", "2", "1", "Enter")
    expect(log(gm)).to_contain_text("Hill ogre takes 21: 21/59 → Down")
    button(gm, "End fight").click()
    button(gm, "End the fight").click()
    gm.get_by_role("link", name="Read the report").click()
    expect(gm.get_by_role("main")).to_contain_text("Won by Party")


def test_as_a_plain_tracker(room):
    gm = room.sample("your own game")
    button(gm, "Target Bridge ogre").click()
    press(gm, "Enter")
    expect(log(gm)).to_contain_text("Brannoc attacks Bridge ogre")
    button(gm, "Add", exact=True).click()
    expect(gm.get_by_label("Foe’s name")).to_be_focused()
    press(gm, *"Troll", "Tab", *"18", "Tab", *"84", "Enter")
    expect(row(gm, "Troll")).to_contain_text("84/84")
    expect(gm.get_by_role("dialog")).to_have_count(0)
    press(gm, "n", "1", "2", "Enter")
    expect(row(gm, "Brannoc")).to_contain_text("19/31")
    row(gm, "Bridge ogre").locator(".name").click()
    button(gm, "2d6 + Might").click()
    expect(gm.get_by_role("region", name="Last roll")).to_contain_text("Bridge ogre rolls 2d6 + Might")


def test_hit_points_that_are_clicked_are_among_those_dealt_to(room):
    gm = room.sample("your own game")

    def health(name, *held):
        row(gm, name).get_by_role("button", name="Health").click(modifiers=held)
        settle(gm)

    health("Brannoc")
    health("Wren", "Control")
    health("Grey wolf", "Control")
    health("Wren")
    press(gm, "3", "Enter")
    for name, left in (("Brannoc", "28/31"), ("Wren", "15/18"), ("Grey wolf", "10/13")):
        expect(row(gm, name)).to_contain_text(left)


def test_a_total_that_is_too_high_is_refused_whole(room):
    gm = room.sample("your own game")
    button(gm, "Target Bridge ogre").click()
    press(gm, "2", "0", "t", "2", "1")
    expect(gm.get_by_role("alert")).to_contain_text("The total of 2d8 is from 2 to 16")
    press(gm, "9", "Enter")
    expect(row(gm, "Bridge ogre")).to_contain_text("47/59")


def test_a_card_makes_way_for_the_roll_that_was_tapped_on_it(room):
    room.sample("your own game")
    phone = room.phone("Ilse", width=360)
    row(phone, "Ilse").locator(".name").tap()
    phone.get_by_role("dialog").get_by_role("button", name="2d6").tap()
    expect(phone.get_by_role("dialog")).to_be_hidden()
    expect(phone.get_by_role("region", name="Last roll")).to_be_in_viewport()


@pytest.mark.parametrize(("name", "rolled"), [("Soaked", True), ("", False)])
def test_dice_that_are_typed_while_a_form_is_on_its_way_follow_it_unless_it_is_refused(room, name, rolled):
    gm, held = room.sample("your own game"), []
    button(gm, "Condition").click()
    field = gm.get_by_role("dialog").locator("input[name=name]")
    field.evaluate("field => field.form.noValidate = true")
    gm.route("**/encounters/**", lambda r: held.append(r) if r.request.method == "POST" and not held else r.continue_())
    field.fill(name)
    press(gm, "Enter", *"1734")
    expect(field).to_have_value(name)
    let_through(gm, held)
    if rolled:
        expect(log(gm)).to_contain_text(re.compile(r"Attack\s*17.*Damage\s*3", re.DOTALL))
    else:
        expect(gm.get_by_role("dialog").locator(".is-invalid")).to_be_visible()
        settle(gm)
        expect(log(gm)).not_to_contain_text("attacks")
