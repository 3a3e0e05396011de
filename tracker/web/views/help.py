"""What anyone may fetch, since it holds no secret: the manual, and the manifest for a phone's home screen."""

from django.http import FileResponse, Http404, HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from tracker.web import access, manual

# The dark theme's background, which is also that of the icons.
COLOUR = "#0e1319"


@require_safe
def page(request: HttpRequest, name: str = "manual") -> HttpResponseBase:
    if "picture" in request.GET:
        return _picture(request.GET["picture"])
    titles = manual.titles()
    if name not in titles:
        raise Http404
    contents = [(part, [(each, titles[each]) for each in names]) for part, names in manual.CONTENTS.items()]
    context = {"title": titles[name], "name": name, "contents": contents, "page": manual.page(name)}
    return render(request, "help/page.html", {**context, "seats": access.seats_held(request)})


def _picture(path: str) -> FileResponse:
    file = manual.pictures().get(path)
    if file is None:
        raise Http404
    return FileResponse(file.open("rb"), headers={"Cache-Control": "max-age=3600"})


@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    """It has no `start_url`, so an icon opens the page that it was made from, and no link need be named here.

    It asks for the browser, since an iPhone gives an app cookies of its own, which a scanned code never reaches.
    """
    icons = [
        {"src": static(f"icons/{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size in (192, 512)
    ]
    described = {
        "name": "Roundkeeper",
        "short_name": "Roundkeeper",
        "scope": "/",
        "display": "browser",
        "theme_color": COLOUR,
        "background_color": COLOUR,
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")
