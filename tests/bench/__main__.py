import os
import platform
import sys
import warnings

import django

# Its data goes in a temporary folder, as the tests' does, but the server under test runs on the real settings.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
os.environ.pop("ROUNDKEEPER_TEST_DATABASE_URL", None)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
warnings.filterwarnings("ignore", "No directory at")
django.setup()

from tests.bench import amending, battle_maps, browser, club, fights, league, records, seeds, uploads  # noqa: E402

SECTIONS = {
    "latency": browser.latency,
    "pushed": browser.pushed,
    "phone": browser.phone_page,
    "odds": fights.odds,
    "long-fight": fights.long_fight,
    "amending": amending.far_back,
    "forecast": fights.forecast,
    "records": records.pages,
    "lists": records.full_roster,
    "deleting": records.deleting,
    "start": records.second_start,
    "limits": records.limits,
    "rosters": uploads.rosters,
    "archives": uploads.campaign_archives,
    "pictures": uploads.pictures,
    "fog": battle_maps.moves,
    "map-files": battle_maps.importing,
    "club": club.load,
    "workers": club.workers,
    "league": league.night,
    "kills": records.kills,
}

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"No section {', '.join(sorted(unknown))}. The sections: {', '.join(SECTIONS)}.")
seeds.open_data()
print(f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}, Python {platform.python_version()}\n")
print("| Measure | Target | Measured |\n|---|---|---|", flush=True)
for name in sys.argv[1:] or SECTIONS:
    for row in SECTIONS[name]():
        print("| " + " | ".join(row) + " |", flush=True)
