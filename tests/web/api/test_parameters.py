import re

import pytest

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def test_every_operation_refuses_an_unknown_parameter_by_name(portal):
    api, paths = portal.api(), portal.app.spec["paths"]
    assert len(paths) > 15
    for path, operations in paths.items():
        for method in operations:
            answer = api.open(re.sub(r"\{\w+\}", "1", path) + "?date_form=2024", method=method)
            assert answer.status_code == 422, path
            assert "no parameter 'date_form'" in answer.json["error"]["message"]


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("/issues?name=", "There is no parameter 'name'. This takes: date, page, per_page, title."),
        ("/batches/1?page=1", "There is no parameter 'page'. This takes: none."),
        ("/search?title=a&title=b", "The parameter 'title' is given more than once."),
    ],
)
def test_the_refusal_says_what_is_wrong(portal, address, message):
    error = portal.api().get(f"/api/v1{address}").json["error"]
    assert error == {"code": "invalid_request", "message": message}


def test_an_upload_with_a_mistyped_field_is_not_stored(portal):
    assert "no parameter 'colection'" in portal.upload(colection="सवेरा").json["error"]["message"]
    assert portal.api().get("/api/v1/documents").json["total"] == 0
