from io import BytesIO
from random import Random

from PIL import Image
from playwright.sync_api import expect

from tests.support.records import picture
from tests.support.room import button, fill, new_campaign


def file(content):
    return {"name": "me.png", "mimeType": "image/png", "buffer": content}


def open_picker(gm):
    new_campaign(gm, "Faces", "Beyond")
    gm.goto(f"{gm.url}characters/new/")
    fill(gm, name="Bo")
    gm.locator(".face-picker summary").press("Enter")
    return gm.locator(".face-picker .token")


def test_a_face_is_picked_with_the_keyboard_and_previewed(room):
    gm = room.gm
    preview = open_picker(gm)
    for key in ("Tab", "Tab", "ArrowRight", "Tab", "ArrowRight"):
        gm.keyboard.press(key)
    expect(gm.get_by_role("radio", name="Rocket")).to_be_checked()
    expect(preview).to_contain_class("tint-mint")
    assert preview.locator("use").get_attribute("href").endswith("#rocket")

    portrait = gm.get_by_label("Portrait", exact=True)
    portrait.set_input_files(file(picture()))
    expect(preview.locator("canvas")).to_be_visible()
    portrait.set_input_files(file(picture() + bytes(10 * 2**20)))
    expect(portrait).to_have_js_property("validationMessage", "A portrait can be 10 MB at most.")
    expect(preview.locator("canvas")).to_have_count(0)


def test_a_photo_of_several_megabytes_reaches_the_form_and_can_be_taken_away(room):
    gm = room.gm
    preview, new = open_picker(gm), gm.url
    Image.frombytes("RGB", (1000, 1000), Random(0).randbytes(3_000_000)).save(photo := BytesIO(), "PNG")
    gm.get_by_label("Portrait", exact=True).set_input_files(file(photo.getvalue()))
    button(gm, "Save").click()
    expect(gm).to_have_url(new.removesuffix("new/"))
    gm.goto(room.server.url + gm.locator("main a[href$='/edit/']").first.get_attribute("href"))
    expect(preview.locator("img")).to_have_js_property("naturalWidth", 256)
    preview.click()
    gm.get_by_label("Take the portrait away").check()
    expect(preview.locator("img")).to_be_hidden()
    expect(preview.locator(".icon")).to_be_visible()
    gm.get_by_label("Portrait", exact=True).set_input_files(file(photo.getvalue()))
    button(gm, "Save").click()
    expect(gm.get_by_role("status")).to_have_text("Bo is saved.")
