"""Amending, the odds lab and the forecast."""

from playwright.sync_api import expect

from tests.support.room import button, current, log, press, row, settle


def test_cover_noticed_three_turns_later_takes_four_inputs(room):
    gm = room.sample("Beyond")
    phone = room.phone("Okoro")
    press(gm, *"33", "n", "n", "n")
    expect(row(phone, "Raider 3")).to_contain_text("Stunned")

    button(gm, "Amend").click()
    settle(gm)
    button(gm, "Good cover").click()
    press(gm, "1")
    expect(gm.get_by_role("region", name="Preview").get_by_role("row").last).to_have_text("Raider 3 Stunned Healthy")
    # As the preview of a far longer fight would say.
    with gm.expect_request("**/act/"):
        gm.get_by_role("region", name="Preview").evaluate(
            "preview => { preview.dataset.unfinished = ''; document.dispatchEvent(new Event('drawn')) }"
        )
    button(gm, "Accept the amendment").click()

    expect(row(phone, "Raider 3")).to_contain_text("Healthy")
    expect(log(phone)).to_contain_text("Amended: “Vesna shoots")
    expect(current(gm)).to_have_text("Okoro")
    press(gm, "z")
    expect(row(phone, "Raider 3")).to_contain_text("Stunned")


def test_the_lab_keeps_its_choices_in_the_address(room):
    gm = room.sample("Beyond")
    gm.get_by_role("link", name="The Long Drift").click()
    gm.get_by_role("link", name="Odds lab").click()
    gm.get_by_label("Target", exact=True).select_option("Type its numbers")
    gm.get_by_label("Defense").fill("10")
    gm.get_by_label("Medium range").check()
    gm.get_by_label("Long range").check()
    for _ in range(2):
        expect(gm.get_by_role("region", name="Distribution")).to_contain_text(
            "4d6, keep worst two, +5 against Defense 10"
        )
        expect(gm.get_by_label("Medium range")).not_to_be_checked()
        gm.reload()


def test_a_forecast_shows_figures_as_they_come_and_can_be_cancelled(room):
    gm = room.sample("Flashpoint")
    gm.get_by_text("Menu").click()
    gm.get_by_role("link", name="Forecast").click()
    # In cover a match is long, so the forecast is still running when it is cancelled.
    gm.get_by_label("Cover").select_option("Everyone has it")
    button(gm, "Play it out").click()
    expect(gm.get_by_text("Won by Blue")).to_be_visible(timeout=90_000)
    button(gm, "Cancel").click()
    expect(gm.get_by_role("status")).to_have_text("Stopped early.")
    expect(gm.get_by_text("Won by Blue")).to_be_visible()


def test_retyped_dice_are_previewed_before_they_can_be_accepted(room):
    gm = room.sample("Beyond")
    press(gm, *"33")
    button(gm, "Amend").click()
    settle(gm)
    box, preview = gm.locator("input[name='pick.retyped:attack']"), gm.get_by_role("region", name="Preview")
    # In one breath, as a quick click on leaving the box is.
    box.evaluate(
        "box => { box.value = '11'; box.dispatchEvent(new Event('change')); document.getElementById('accept').click() }"
    )
    expect(gm.get_by_role("alert")).to_contain_text("The preview has just changed")
    expect(preview).to_contain_text("Miss")
    box.fill("66")
    expect(preview).to_contain_text("Wounded")
    expect(log(gm)).not_to_contain_text("Amended")
