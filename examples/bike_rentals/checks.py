import numpy as np
import pandas as pd

from autograder import public, weight

SMALL = pd.DataFrame(
    {
        "date": ["2026-04-01", "2026-04-02", "2026-04-03", "2026-04-04", "2026-04-01"],
        "station": ["harbour", "harbour", "harbour", "harbour", "museum"],
        "temperature": [8.0, np.nan, 9.0, 16.0, 20.0],
        "rain": [0.0, 2.5, np.nan, 0.0, 1.0],
        "rides": [80, 61, 85, 110, 52],
    }
)
WEATHER = pd.DataFrame(
    {
        "station": ["harbour", "museum", "harbour", "museum", "harbour"],
        "temperature": [8.0, 12.0, 15.0, 21.0, 18.0],
        "rain": [0.0, 6.5, 1.0, 0.0, 3.0],
        "rides": [80, 61, 99, 124, 101],
    }
)
FORECAST = pd.DataFrame({"temperature": [10.0, 25.0], "rain": [4.0, 0.0]})
SHUFFLED = pd.read_csv("data/rentals.csv").sample(40, random_state=1)


@public
@weight(2)
def test_tidy_small(tidy):
    """Makes the dates, and fills a gap from its own station."""
    tidy.agrees_on(SMALL)


@public
def test_tidy_copies(tidy):
    """Leaves its argument as it was."""
    tidy.agrees_on(SMALL).keeps_arguments()


def test_tidy_shuffled(tidy):
    """Works on rows in any order.

    Keep each row's place and its label.
    """
    tidy.agrees_on(SHUFFLED)


@public
@weight(0)
def test_totals_kind(rides_by_station):
    """Is a Series with a row for each station."""
    totals = rides_by_station.value()
    assert isinstance(totals, pd.Series), "Pick the column of rides, so that you get a Series."
    assert len(totals) == 3, "There should be three rows."


def test_totals(rides_by_station):
    """Has each station's total."""
    rides_by_station.ignoring("order").agrees()


@public
@weight(0)
def test_share_range(wet_share):
    """Is between 0 and 1."""
    assert 0 < wet_share.value() < 1, "Divide by the number of rows."


def test_share(wet_share):
    """Is the share of wet rows."""
    wet_share.agrees()


@public
def test_predictions(fit_rides):
    """Predicts the rides on two new days."""
    fit_rides(WEATHER).predict.agrees_on(FORECAST)


def test_coefficients(fit_rides):
    """Finds the effect of temperature and of rain.

    Fit the table that you are given, and not the notebook's.
    """
    fit_rides(SHUFFLED.dropna()).coef_.agrees()
