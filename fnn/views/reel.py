"""The two messages to the player: the figure at rest, and the next second or so of play."""

from fnn.lab.bench import Bench, Reel, stamp
from fnn.lab.names import link_id, link_name, node_id, node_names
from fnn.lab.pace import MAP_PIXELS, MINIMAP_PIXELS
from fnn.views import palette
from fnn.views.frames import Payload, frames, readings
from fnn.views.heatmap import colour_keys
from fnn.views.results import description
from fnn.views.text import amount

PIXELS_AT_REST = 96  # enough to fill the map when a node is hovered


def still(bench: Bench) -> Payload:
    run, take = bench.run, bench.take
    network, names = run.network, node_names(run)
    keys = colour_keys(run, names)
    return frames(run, bench.focus, run.still, PIXELS_AT_REST) | {
        "edition": bench.edition,
        "playing": take is not None,
        "since": take.number if take else stamp(),  # reels of earlier takes are out of date
        "description": description(run),
        "nodes": [node_id(node) for node in network.nodes],
        "keys": [keys[node] for node in network.nodes],
        "off": [node_id(node) for node in run.settings.off],
        "selected": node_id(bench.focus.node),
        "links": [link_id(link) for link in network.links],
        "linkNames": [link_name(link, names) for link in network.links],
        "linkStyles": palette.LINK_STYLES,
        "colours": [(colour, palette.ink_on(n)) for n, colour in enumerate(palette.COLOURS)],
    }


def reel(bench: Bench, played: Reel | None, glance: int | None) -> Payload:
    """`glance` is the row under the pointer. At rest, its activations are all there is to send."""
    run = played.take.ahead if played else bench.run
    film = played.film if played else run.still
    payload: Payload = {"edition": bench.edition, "glance": glance}
    if played:
        take = played.take
        slower = f"Running behind, at {amount(float(f'{take.rate:.2g}'))} epochs a second."
        payload |= frames(run, bench.focus, film, MINIMAP_PIXELS, MAP_PIXELS) | {
            "take": take.number,
            "after": played.after,
            "seconds": played.seconds,
            "last": take.ending is not None,
            "hurrying": take.hurry_to is not None,
            "status": f"Working towards epoch {take.hurry_to:,}…"
            if take.hurry_to
            else slower * played.behind,
        }
    if glance is not None:
        payload["readings"] = readings(run, tuple(run.problem.inputs[glance]), film.weights)
    return payload
