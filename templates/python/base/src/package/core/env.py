"""Settings come from the environment, and from the project's .env file for those it lacks."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ValidationError

SettingsT = TypeVar("SettingsT", bound=BaseModel)

# Hosts start a server from any folder, so the working folder says nothing.
_above_package = Path(__file__).parents[2]
PROJECT_ROOT = _above_package.parent if _above_package.name == "src" else None
"""None where the server was installed from a wheel."""

if PROJECT_ROOT and (ENV_FILE := PROJECT_ROOT / ".env").is_file():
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
        return _partly_filled(model, given)
    for fault in faults:
        reason = fault["msg"].removeprefix("Value error, ")
        problem = "is not set." if fault["type"] == "missing" else f"is invalid: {reason}"
        print(*fault["loc"][:1], problem, file=sys.stderr)
    if PROJECT_ROOT and (PROJECT_ROOT / ".env.example").is_file():
        sys.exit("Settings come from the environment or from .env: see .env.example.")
    sys.exit("Settings come from the environment.")


def _partly_filled(model: type[SettingsT], given: dict[str, str]) -> SettingsT:
    """Validate the settings that are given. One that is missing fails only when it is read."""
    required = {name for name, field in model.model_fields.items() if field.is_required()}

    class PartlyFilled(model):  # type: ignore[valid-type, misc]
        def model_post_init(self, context: Any) -> None:
            for name in required - self.model_fields_set:
                del self.__dict__[name]
            super().model_post_init(context)

        def __getattr__(self, name: str) -> Any:
            if name not in required:
                return super().__getattr__(name)
            variable = model.model_fields[name].alias or name
            raise AttributeError(
                f"{variable} is not set. Put it in .env, or give tests a value in "
                f'tests/__init__.py: os.environ["{variable}"] = "..."'
            )

    for name in required:
        field = PartlyFilled.model_fields[name]
        field.default, field.validate_default = None, False
    PartlyFilled.model_rebuild(force=True)
    settings = PartlyFilled.__new__(PartlyFilled)
    # A check of the whole model runs last, and cannot be judged while settings are missing.
    with suppress(AttributeError, ValidationError):
        PartlyFilled.__init__(settings, **given)
    return cast(SettingsT, settings)
