"""Schemathesis sends each API route requests that it makes from the OpenAPI document, valid and not."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

PLAIN = {"Accept-Encoding": "identity"}  # its in-process client does not decompress
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def document(site):
    found = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", site)
    found.validate()
    return found


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_no_request_breaks_the_server_or_the_document(document, mode):
    for operation in (found.ok() for found in document.get_all_operations()):
        # Any text is a well-formed name for a file, so there is no invalid request to make.
        if operation.query or "{league}" in operation.path or (operation.path_parameters and mode == "positive"):

            @given(operation.as_strategy(generation_mode=mode))
            @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            def send(case):
                case.call_and_validate(checks=CHECKS, headers=PLAIN)

            send()


@pytest.mark.parametrize("route", ["teams", "teams/{team}", "games", "search", "record", "overview", "matchup"])
def test_full_replies_fit_the_document(document, route):
    inputs = {"league": "mbb"} | ({"team": "1"} if "{team}" in route else {})
    query = {"a": "1", "b": "2", "without": "100", "spread": -3} if route == "matchup" else {}
    case = document[f"/api/v1/{{league}}/{route}"]["GET"].Case(path_parameters=inputs, query=query)
    assert case.call_and_validate(checks=CHECKS, headers=PLAIN).status_code == 200
