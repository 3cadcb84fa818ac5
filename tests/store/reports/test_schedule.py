import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import AkhbarError
from store.reports.schedule import WEEKDAYS, checked_schedule


def moments(schedule, start, count):
    at, found = datetime.datetime.fromisoformat(start).timestamp(), []
    for _ in range(count):
        at = schedule.next_after(at)
        found.append(datetime.datetime.fromtimestamp(at, ZoneInfo(schedule.timezone)).isoformat())
    return found


def test_weekdays_are_those_of_the_time_zone():
    schedule = checked_schedule("4:00", "Asia/Kolkata", ["Monday", "sat"])
    assert moments(schedule, "2026-03-01T12:00+00:00", 2) == [
        "2026-03-02T04:00:00+05:30",
        "2026-03-07T04:00:00+05:30",
    ]


def test_a_time_that_the_clocks_skip_still_comes():
    schedule = checked_schedule("02:30", "America/New_York", WEEKDAYS)
    assert moments(schedule, "2026-03-07T12:00-05:00", 2) == [
        "2026-03-08T03:30:00-04:00",
        "2026-03-09T02:30:00-04:00",
    ]


def test_a_time_that_the_clocks_show_twice_comes_once():
    schedule = checked_schedule("01:30", "America/New_York", WEEKDAYS)
    assert moments(schedule, "2026-10-31T12:00-04:00", 2) == [
        "2026-11-01T01:30:00-04:00",
        "2026-11-02T01:30:00-05:00",
    ]


@given(
    st.integers(1_700_000_000, 1_900_000_000),
    st.times().map(lambda time: time.strftime("%H:%M")),
    st.sampled_from(["UTC", "Asia/Kathmandu", "America/Santiago", "Australia/Lord_Howe"]),
    st.sets(st.sampled_from(WEEKDAYS), min_size=1),
)
def test_the_next_time_is_within_a_week_and_not_repeated_that_day(now, time, zone, days):
    schedule = checked_schedule(time, zone, days)
    first = schedule.next_after(now)
    assert 0 < first - now <= 7 * 86400 + 3600
    assert schedule.next_after(first) - first >= 23 * 3600


@pytest.mark.parametrize(
    ("time", "zone", "days", "problem"),
    [
        ("24:00", "UTC", ["mon"], "hours and minutes"),
        ("07:30", "../UTC", ["mon"], "time zone"),
        ("07:30", "IST", ["mon"], "time zone"),
        ("07:30", "UTC", [], "weekdays"),
        ("07:30", "UTC", ["mon", "month"], "weekdays"),
    ],
)
def test_a_wrong_schedule_is_explained(time, zone, days, problem):
    with pytest.raises(AkhbarError, match=problem):
        checked_schedule(time, zone, days)
