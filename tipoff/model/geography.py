"""Rough distances between venues. Schedules give a state but no coordinates."""

import numpy as np
import pandas as pd

EARTH_RADIUS = 6.371  # thousands of kilometers
# Latitude and longitude, near the middle of each state's campuses and arenas.
STATES = {
    "AL": (33, -87), "AK": (61, -150), "AZ": (33, -112), "AR": (35, -92), "CA": (35, -119), "CO": (40, -105),
    "CT": (42, -73), "DE": (39, -76), "DC": (39, -77), "FL": (28, -82), "GA": (33, -84), "HI": (21, -158),
    "ID": (44, -115), "IL": (41, -88), "IN": (40, -86), "IA": (42, -93), "KS": (39, -96), "KY": (38, -85),
    "LA": (31, -92), "ME": (45, -69), "MD": (39, -77), "MA": (42, -71), "MI": (43, -84), "MN": (45, -93),
    "MS": (33, -90), "MO": (38, -92), "MT": (46, -112), "NE": (41, -96), "NV": (37, -116), "NH": (43, -72),
    "NJ": (40, -74), "NM": (34, -107), "NY": (42, -75), "NC": (36, -80), "ND": (47, -97), "OH": (40, -83),
    "OK": (36, -97), "OR": (45, -123), "PA": (40, -77), "RI": (42, -71), "SC": (34, -81), "SD": (44, -97),
    "TN": (36, -86), "TX": (31, -97), "UT": (40, -112), "VT": (44, -73), "VA": (38, -78), "WA": (47, -120),
    "WV": (39, -81), "WI": (43, -88), "WY": (41, -106),
    "ON": (44, -79),
}  # fmt: skip


def locate(states: pd.Series) -> np.ndarray:
    """A row of latitude and longitude for each state, NaN for anywhere else."""
    return pd.DataFrame.from_dict(STATES, orient="index").reindex(states).to_numpy(float)


def distance(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """In thousands of kilometers, and 0 where either place is unknown."""
    (start_latitude, start_longitude), (end_latitude, end_longitude) = np.radians(start).T, np.radians(end).T
    across = (start_longitude - end_longitude) * np.cos((start_latitude + end_latitude) / 2)
    return np.nan_to_num(EARTH_RADIUS * np.hypot(start_latitude - end_latitude, across))
