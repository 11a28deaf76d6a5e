"""The glue between this server and the SDK. `create-mcp-server upgrade` keeps it up to date."""

import gc
import importlib
import pkgutil

PACKAGE = __name__.partition(".")[0]


def load() -> None:
    """Import the settings and every tool, resource and prompt, which registers them."""
    # Nearly all that is imported lives until exit, so looking for garbage in it only costs time.
    gc.disable()
    try:
        importlib.import_module(f"{PACKAGE}.settings")
        for kind in ("tools", "resources", "prompts"):
            folder = importlib.import_module(f"{PACKAGE}.{kind}")
            for module in pkgutil.iter_modules(folder.__path__):
                if not module.name.startswith("_"):
                    importlib.import_module(f"{folder.__name__}.{module.name}")
    finally:
        gc.freeze()
        gc.enable()
