# %% [markdown]
# # What makes people rent a bike?
#
# Three stations counted their rides for 60 days. (The numbers are simulated.) You will tidy the table, summarise it, and fit a model of rides from the weather.
#
# Put your code where you see `...`, run the cell, and then run the check below it.

# %%
import pandas as pd
from sklearn.linear_model import LinearRegression

from autograder import answer, choice, exercise, ready, starter

raw = pd.read_csv("data/rentals.csv")
raw.head()

# %% [markdown]
# ## 1. Tidy the table
#
# The dates were read as text, and a thermometer sometimes failed. The harbour is cooler than the other two stations, so a gap is best filled from the same station: if it read 8, nothing, 9 and 16, the gap becomes their median, 9.
#
# `groupby(...).transform(...)` gives every row a value from its own group.


# %%
@exercise(points=4, no_loops=True)
def tidy(table):
    """Return a new table with the same rows and columns, and leave `table` as it is.

    `date` holds dates. Each missing `temperature` is its station's median.
    """
    typical = table.groupby("station")["temperature"].transform("median")
    return table.assign(
        date=pd.to_datetime(table["date"]), temperature=table["temperature"].fillna(typical)
    )


# %% [markdown]
# ## 2. Summarise it
#
# From `raw`, find:
#
# - `rides_by_station`: a Series of each station's total rides, indexed by station, in any order;
# - `wet_share`: the share of the rows with any rain, between 0 and 1.

# %%
with starter():
    by_station = raw.groupby("station")
rides_by_station = answer(by_station["rides"].sum(), points=2)

wet_share = answer((raw["rain"] > 0).mean(), points=1)

# %% [markdown]
# ## 3. Fit a model
#
# A linear model says that rides are about *a* × temperature + *b* × rain + *c*. `LinearRegression().fit(X, y)` finds those three numbers, from a table `X` of the inputs and a column `y` of the results.


# %%
@exercise(points=2)
def fit_rides(table):
    """Return a LinearRegression, fitted to predict `rides` from `temperature` and `rain`.

    Give it those two columns, in that order.
    """
    return LinearRegression().fit(table[["temperature", "rain"]], table["rides"])


# %% tags=["demo"]
if ready("tidy", "fit_rides"):
    print(fit_rides(tidy(raw)).coef_.round(1))

# %% [markdown]
# The second number is *b*. What does its sign say?
#
# - **a**: Rain makes the day colder.
# - **b**: Of two days that are equally warm, the wetter tends to have fewer rides.
# - **c**: Nobody rides in the rain.

# %%
meaning = choice("b", among="abc", points=1)
