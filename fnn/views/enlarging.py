"""A map at twice its size. The browser mixes colours, and so would make a boundary a stair."""

import numpy as np

MARGIN = 1e-3  # of the range: nearer than this to full blue or orange, all look the same


def enlarged(shares: np.ndarray) -> np.ndarray:
    """From [..., y, x] between 0 and 1.

    Across a sharp boundary the log-odds run straight, so they place it between two pixels.
    """
    held = shares.astype(np.float32).clip(0, 1) * (1 - 2 * MARGIN) + MARGIN
    odds = held / (1 - held)
    for _ in ("across", "down"):
        turned = odds.swapaxes(-1, -2)
        odds = np.repeat(turned, 2, axis=-2)[..., :-1, :]
        odds[..., 1::2, :] = np.sqrt(turned[..., 1:, :] * turned[..., :-1, :])
    fine: np.ndarray = (odds / (1 + odds) - MARGIN) / (1 - 2 * MARGIN)
    for each in (fine, fine.swapaxes(-1, -2)):
        each[..., 1:-1] += (each[..., 2:] + each[..., :-2] - 2 * each[..., 1:-1]) / 3.5
    return fine
