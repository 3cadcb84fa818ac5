import datetime

import pytest

from core.errors import AkhbarError
from store.catalogue.details import Details, typed_date


def test_today_and_yesterday_are_dates():
    today = datetime.date.today()
    assert typed_date(" Today") == Details.clean(date="today").date == today.isoformat()
    assert typed_date("yesterday") == (today - datetime.timedelta(1)).isoformat()
    assert (typed_date("2024-03"), typed_date(None)) == ("2024-03", None)
    with pytest.raises(AkhbarError, match="is not a date"):
        typed_date("tomorrow")
