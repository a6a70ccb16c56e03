"""Write the simulated data in resources/examples. Its index.toml says how each file is shown."""

from pathlib import Path

import numpy as np
from scipy.signal import lfilter

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "examples"


def two_clusters(random):
    x = np.r_[np.linspace(0, 3, 40), np.linspace(6, 10, 40)]
    return {"x": x, "y": -1 + 0.1 * x**2 - 0.02 * x**3 + random.normal(0, 0.5, 80)}


def rising_wave(random):
    x = np.sort(random.uniform(0, 1, 100))
    return {"x": x, "y": np.cos(1.5 * np.pi * x) + (1 + x) * np.sin(0.5 * np.pi * x) + random.normal(0, 0.3, 100)}


def damped_wave(random):
    x = np.sort(random.uniform(0, 1, 100))
    return {"x": x, "y": np.sin(8 * x) / np.exp(5 * x) + random.normal(0, 0.1, 100)}


def drop_test(random):
    time = np.sort(random.uniform(0, 60, 160)).round(2)
    shock = 95 * np.exp(-(((time - 20) / 4.6) ** 2)) - 38 * np.exp(-(((time - 32) / 5.5) ** 2))
    shock += 11 * np.exp(-(((time - 44) / 6) ** 2))
    noise = 3 + 19 * np.exp(-(((time - 28) / 13) ** 2))
    return {"time (ms)": time, "acceleration (g)": (shock + random.normal(0, noise)).round(1)}


def thermistor(random):
    resistance = np.round(np.geomspace(1.2e3, 95e3, 25), 1)
    celsius = 1 / (1.129e-3 + 2.341e-4 * np.log(resistance) + 8.775e-8 * np.log(resistance) ** 3) - 273.15
    return {"R (Ω)": resistance, "T (°C)": celsius + random.normal(0, 0.012, 25)}


def two_peaks(random):
    wavelength = np.linspace(500, 580, 401)
    peaks = sum(
        height * np.exp(-((wavelength - centre) ** 2) / (2 * width**2))
        for height, centre, width in ((0.62, 532, 4), (0.38, 544, 5.5))
    )
    baseline = 0.3 - 0.002 * (wavelength - 500)
    return {"wavelength (nm)": wavelength, "absorbance": baseline + peaks + random.normal(0, 0.015, 401)}


def decay(random):
    time = np.arange(0.0, 900, 15)
    counts = random.poisson(850 * np.exp(-time / 221) + 40).astype(float)
    return {"t (s)": time, "counts": counts, "sigma": np.sqrt(counts)}


def daily_cycle(random):
    minutes = np.arange(0, 10 * 1440, 15)
    days = minutes / 1440
    weather = lfilter([0.05], [1, -0.93], random.normal(size=len(days)))
    stamps = np.datetime64("2025-03-03T00:00:00") + minutes.astype("timedelta64[m]")
    return {"time": stamps, "temperature (°C)": 20.5 + 0.12 * days + 0.8 * np.sin(2 * np.pi * (days - 0.35)) + weather}


def level_sensor(random):
    depth = np.sort(random.uniform(0, 200, 90))
    voltage = 0.5 + 3.8 / (1 + np.exp(-(depth - 95) / 14)) + random.normal(0, 0.09, 90)
    voltage[random.choice(90, 6, replace=False)] += random.choice([-1, 1], 6) * random.uniform(0.8, 1.6, 6)
    return {"depth (mm)": depth, "voltage (V)": voltage}


def gas_sensor(random):
    gas, temperature, humidity, pressure = (
        random.uniform(*span, 400) for span in ((0, 50), (5, 45), (20, 90), (97, 104))
    )
    signal = 180 * (1 - np.exp(-gas / 25)) + 0.06 * (temperature - 20) ** 2 + 0.3 * humidity + random.normal(0, 5, 400)
    inputs = {"gas (ppm)": gas, "temperature (°C)": temperature, "humidity (%)": humidity, "pressure (kPa)": pressure}
    return inputs | {"signal (mV)": signal}


EXAMPLES = (
    drop_test,
    two_clusters,
    rising_wave,
    damped_wave,
    thermistor,
    two_peaks,
    decay,
    daily_cycle,
    level_sensor,
    gas_sensor,
)


def example_text(simulate):
    columns = simulate(np.random.default_rng(EXAMPLES.index(simulate)))
    cells = [
        [f"{value:.6g}" if column.dtype == float else str(value) for value in column] for column in columns.values()
    ]
    lines = ["# Simulated data for the CurveFit examples", ",".join(columns), *map(",".join, zip(*cells, strict=True))]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for simulate in EXAMPLES:
        (FOLDER / f"{simulate.__name__}.csv").write_text(example_text(simulate), encoding="utf-8", newline="\n")
