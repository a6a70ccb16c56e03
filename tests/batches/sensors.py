"""Simulated sensors, for the tests of batches."""

import numpy as np

X = np.linspace(0, 10, 40)


def reading(number):
    """Sensor 3 is ten times as noisy as the rest."""
    return 1 + number * X + (0.1 if number == 3 else 0.01) * np.random.default_rng(number).normal(size=len(X))


def write_sensors(folder, numbers=(1, 2, 3, 4, 10)):
    """The file of sensor 2 is corrupt."""
    folder.mkdir()
    for number in numbers:
        lines = [f"{x!r},{y!r}\n" for x, y in zip(X.tolist(), reading(number).tolist(), strict=True)]
        (folder / f"s{number}.csv").write_text("x (mm),y (V)\n" + "".join(lines))
    (folder / "s2.csv").write_bytes(np.random.default_rng(0).bytes(300))
    return folder
