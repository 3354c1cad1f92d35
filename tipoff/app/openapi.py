"""The OpenAPI document, built from the routes' own annotations, and the page that makes it readable."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from flask import Blueprint, Flask, current_app, request
from markupsafe import Markup, escape
from werkzeug.routing import IntegerConverter, Rule

from tipoff import __version__
from tipoff.app.errors import Problem
from tipoff.app.routes import Operation, api, page
from tipoff.app.templating import render

Json = dict[str, Any]
REFERENCE = "#/components/schemas/{name}"
INTRODUCTION = (
    "Basketball forecasts from box scores. No key is needed. Wherever a team or player is asked for, an id or a name "
    "will do. A margin is the first (or home) team's score minus the other's."
)
ERRORS = {
    "400": "Invalid input, or an unknown or ambiguous name",
    "404": "No such address, team or published forecast",
    "413": "The request is too large",
    "429": "The server is busy: try again after Retry-After seconds",
    "503": "The server is too busy to finish",
}
TOO_LONG = {"description": "The address is too long", "content": {"text/html": {}}}  # from the server, not the app
HOST = "THE-READERS-HOST"  # the page is drawn once, and is read under any name that the server has
blueprint = Blueprint("openapi", __name__)


def operations(app: Flask) -> Iterator[tuple[Rule, Operation]]:
    for endpoint, view in app.view_functions.items():
        if hasattr(view, "operation"):
            yield next(app.url_map.iter_rules(endpoint)), view.operation


def path_parameters(app: Flask, rule: Rule) -> Iterator[Json]:
    for converter_name, name in re.findall(r"<(?:(\w+)[^:>]*:)?(\w+)>", rule.rule):
        converter = app.url_map.converters[converter_name or "default"]
        schema: Json = {"type": "integer", "minimum": 0} if converter is IntegerConverter else {"type": "string"}
        if hasattr(converter, "codes"):
            schema["enum"] = list(converter.codes)
        yield {"name": name, "in": "path", "required": True, "schema": schema}


def query_parameters(shape: Any) -> Iterator[Json]:
    _, components = msgspec.json.schema_components([shape])
    query = components[shape.__name__]
    for name, schema in query["properties"].items():
        if "anyOf" in schema:  # a query string has no null: the parameter is left out instead
            schema = {**schema, **next(option for option in schema["anyOf"] if option != {"type": "null"})}
        schema = {key: value for key, value in schema.items() if key != "anyOf" and value is not None}
        required, description = name in query.get("required", ()), schema.pop("description", "")
        where = {"name": name, "in": "query", "required": required, "allowEmptyValue": not required}
        yield {**where, "description": description, "schema": schema}


def describe(app: Flask, rule: Rule, operation: Operation, schemas: dict[Any, Json]) -> Json:
    summary, _, rest = inspect.cleandoc(operation.description).partition("\n\n")
    reply = schemas.get(operation.reply, {"type": "string"})
    problem = {"application/problem+json": {"schema": schemas[Problem]}}
    described = {
        "operationId": rule.endpoint.replace(".", "_"),
        "tags": [rule.endpoint.partition(".")[0]],
        "summary": " ".join(summary.split()),
        "description": " ".join(rest.split()),
        "parameters": [*path_parameters(app, rule), *(query_parameters(operation.query) if operation.query else ())],
        "responses": {
            "200": {"description": "Success", "content": {operation.media_type: {"schema": reply}}},
            **{status: {"description": cause, "content": problem} for status, cause in ERRORS.items()},
            "414": TOO_LONG,
        },
    }
    if operation.body:
        body = {"schema": schemas[operation.body]}
        described["requestBody"] = {"required": True, "content": {"application/json": body}}
    if operation.example:
        described["x-example"] = operation.example
    return described


def document(app: Flask) -> Json:
    if "openapi" not in app.extensions:
        found = list(operations(app))
        replies = [operation.reply for _, operation in found if operation.media_type == "application/json"]
        shapes = [Problem, *replies, *(operation.body for _, operation in found if operation.body)]
        references, components = msgspec.json.schema_components(shapes, ref_template=REFERENCE)
        schemas = dict(zip(shapes, references, strict=True))
        paths: dict[str, Json] = {}
        for rule, operation in found:
            path = re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule.rule)
            paths.setdefault(path, {})[operation.method.lower()] = describe(app, rule, operation, schemas)
        app.extensions["openapi"] = {
            "openapi": "3.1.0",
            "info": {"title": "Tipoff", "version": __version__, "description": INTRODUCTION},
            "paths": paths,
            "components": {"schemas": components},
        }
    return app.extensions["openapi"]


def type_name(schema: Json) -> str:
    """A schema in a few words."""
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2].rpartition("__")[2]
    if "anyOf" in schema:
        return " or ".join(map(type_name, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if schema.get("items"):
        return f"list of {type_name(schema['items'])}"
    return schema.get("format") or schema.get("type", "any")


def with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@api(blueprint, "/openapi.json")
def openapi() -> Json:
    """This API as an OpenAPI 3.1 document."""
    return document(current_app)


@page(blueprint, "/api")
def reference() -> str:
    if "api_page" not in current_app.extensions:
        current_app.extensions["api_page"] = render(
            "api.html",
            spec=document(current_app),
            type_name=type_name,
            with_code=with_code,
            host=HOST,
            twin="/api/v1/openapi.json",
        )
    scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.scheme
    return current_app.extensions["api_page"].replace(HOST, escape(f"{scheme}://{request.host}"))
