"""One form of a page, as a browser holds it."""

import re
from html import unescape

from tests.support.markup import Markup, form_values


class OpenForm:
    def __init__(self, client, html, url, having=""):
        self.client, self.text, self.url, self.having = client, html, url, having
        areas = re.findall(r'(?s)<textarea[^>]* name="([^"]+)"[^>]*>\n?(.*?)</textarea>', html)
        self.values = form_values(self) | {name: unescape(text).replace("\n", "\r\n") for name, text in areas}

    @classmethod
    def at(cls, client, url, page=None, having=""):
        """The first on the page that posts to `url`."""
        return cls.within(client, client.get(page or url), url, having)

    @classmethod
    def within(cls, client, response, url, having=""):
        for html in re.findall(r"(?s)<form.*?</form>", response.text):
            form, *inside = Markup(html).elements
            targets = [form.get("action", response.request["PATH_INFO"]), *(each.get("formaction") for each in inside)]
            if form.get("method") == "post" and url in targets and having in html:
                return cls(client, html, url, having)
        raise AssertionError(f"No form here posts to {url}: {Markup(response.text).text}")

    def send(self, **changes):
        return self.client.post(self.url, self.values | changes)

    def refused(self, **changes):
        """The form that comes back."""
        response = self.send(**changes)
        assert response.status_code == 200
        again = OpenForm.within(self.client, response, self.url, self.having)
        again.words = Markup(response.text).text
        return again
