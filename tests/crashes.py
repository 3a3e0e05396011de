"""Killing the server during busy play. The tests do it a few times, and the benchmark a hundred."""

import http.client
import json
import secrets
import threading
import time

from tests.wire import gm_of


def markers(gm, fight):
    """Each marked step names itself in the log."""
    return [label.partition(" interacts: ")[2] for label in gm.lines(fight) if " interacts: " in label]


def marked_step(actor, mark):
    return {"id": mark, "command": {"kind": "interact", "actor": actor, "text": mark, "anyway": True}}


def first_combatant(gm, fight):
    return gm.get(fight).text.partition('data-combatant="')[2].partition('"')[0]


def kill_during_play(server, random, times):
    """Returns how many commands were confirmed. After each kill, the one that was cut off is sent again."""
    gm, total = gm_of(server), 0
    for _ in range(times):
        fight = gm.sample("beyond")
        actor, confirmed, cut_off = first_combatant(gm, fight), [], []

        def play(fight=fight, actor=actor, confirmed=confirmed, cut_off=cut_off):
            for _ in range(2000):
                mark = secrets.token_hex(8)
                try:
                    if json.loads(gm.exchange(fight, marked_step(actor, mark)).text)["refusal"] is None:
                        confirmed.append(mark)
                    gm.exchange(fight, {"command": {"kind": "next-turn"}})
                except (OSError, ValueError, http.client.HTTPException):
                    cut_off.append(mark)
                    return

        players = [threading.Thread(target=play) for _ in range(3)]
        for player in players:
            player.start()
        time.sleep(random.uniform(0.15, 0.7))
        server.kill()
        for player in players:
            player.join()
        server.start()

        stored = markers(gm, fight)
        assert set(confirmed) <= set(stored) <= {*confirmed, *cut_off}
        checked = server.manage("verify")
        assert checked.returncode == 0, checked.stderr
        for mark in cut_off:
            gm.act(fight, marked_step(actor, mark))
        assert sorted(markers(gm, fight)) == sorted({*confirmed, *cut_off})
        total += len(confirmed)
    return total
