"""Settings come from the environment, and from the project's .env file for those it lacks."""

import os
import sys
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

SettingsT = TypeVar("SettingsT", bound=BaseModel)

# Hosts start a server from any folder, so the working folder says nothing.
ENV_FILE = Path(__file__).parents[3] / ".env"
if ENV_FILE.is_file():
    from dotenv import dotenv_values

    for name, value in dotenv_values(ENV_FILE, encoding="utf-8-sig", interpolate=False).items():
        # A host passes an empty string for a setting that its user has not filled in.
        if value and not os.environ.get(name):
            os.environ[name] = value


def read_settings(model: type[SettingsT]) -> SettingsT:
    """Fill a model from the variables named like its fields, or exit and say which is wrong."""
    given = {name: value for name, value in os.environ.items() if value}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        faults = error.errors()
    # The project's scripts set MCP_TOOLING, so that listing and testing need no secrets.
    if "MCP_TOOLING" in given and all(fault["type"] == "missing" for fault in faults):
        return model.model_construct(None, **given)
    for fault in faults:
        reason = fault["msg"].removeprefix("Value error, ")
        problem = "is not set." if fault["type"] == "missing" else f"is invalid: {reason}"
        print(*fault["loc"][:1], problem, file=sys.stderr)
    sys.exit("Settings come from the environment or from .env: see .env.example.")
