import pandas as pd
from lesson import by_station, raw
from sklearn.linear_model import LinearRegression

from autograder import mistake


@mistake("tidy", "fills every gap with one median for all the stations.")
def one_median(table):
    table = table.assign(date=pd.to_datetime(table["date"]))
    return table.fillna({"temperature": table["temperature"].median()})


@mistake("tidy", "uses the mean. One hot day moves a mean much more than a median.")
def mean_for_median(table):
    typical = table.groupby("station")["temperature"].transform("mean")
    return table.assign(date=pd.to_datetime(table["date"])).fillna({"temperature": typical})


@mistake("tidy", "leaves the dates as text. Try pd.to_datetime.")
def dates_as_text(table):
    typical = table.groupby("station")["temperature"].transform("median")
    return table.fillna({"temperature": typical})


@mistake("tidy", "drops the rows with gaps, and loses their rides.")
def drops_rows(table):
    return table.assign(date=pd.to_datetime(table["date"])).dropna(subset="temperature")


@mistake("tidy", "writes into the table that it was given. Start from table.copy().")
def in_place(table):
    typical = table.groupby("station")["temperature"].transform("median")
    table["temperature"] = table["temperature"].fillna(typical)
    table["date"] = pd.to_datetime(table["date"])
    return table


@mistake("tidy", "goes through the stations one by one. A transform does them all at once.")
def station_by_station(table):
    table = table.assign(date=pd.to_datetime(table["date"]))
    for _, rows in table.groupby("station"):
        table.loc[rows.index, "temperature"] = rows.temperature.fillna(rows.temperature.median())
    return table


@mistake("rides_by_station", "counts the days, where it should add up the rides.")
def counts_rows():
    rides_by_station = by_station["rides"].count()


@mistake("rides_by_station", "is a table. With one pair of brackets you get a column.")
def double_brackets():
    rides_by_station = by_station[["rides"]].sum()


@mistake("wet_share", "counts the wet rows, and does not divide.")
def count_for_share():
    wet_share = (raw["rain"] > 0).sum()


@mistake("fit_rides", "returns the model before it is fitted.")
def never_fits(table):
    return LinearRegression()


@mistake("fit_rides", "leaves out c, so that its line must pass through zero.")
def no_intercept(table):
    model = LinearRegression(fit_intercept=False)
    return model.fit(table[["temperature", "rain"]], table["rides"])


@mistake("meaning", "reads b as a link between the two inputs. It links rain to rides.")
def between_inputs():
    meaning = "a"
