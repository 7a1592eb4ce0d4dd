import pandas as pd
from lesson import raw
from sklearn.linear_model import LinearRegression

from autograder import alternative


@alternative("tidy")
def by_lookup(table):
    result = table.copy()
    medians = result.groupby("station").temperature.median()
    result["temperature"] = result.temperature.fillna(result.station.map(medians))
    result["date"] = result.date.astype("datetime64[ns]")
    result["station"] = pd.Categorical(result.station)
    return result


@alternative("rides_by_station")
def busiest_first():
    rides_by_station = raw.groupby("station").rides.sum().sort_values(ascending=False)


@alternative("wet_share")
def by_counting():
    wet_share = len(raw.query("rain > 0")) / len(raw)


@alternative("fit_rides")
def step_by_step(table):
    model = LinearRegression()
    model.fit(table.loc[:, ["temperature", "rain"]], table.rides.to_numpy())
    return model


@alternative("meaning")
def capital_letter():
    meaning = "B"
