"""From pedlab's config to the list of models that it asks for.

The Snakefile and `pedlab.train` share this package. It stands beside `pedlab`, and needs only
PyYAML and jsonschema, because a cluster may plan a run in an environment without NumPy.
"""

from pedlab_recipes.config import load_config
from pedlab_recipes.errors import SettingsError
from pedlab_recipes.models import Recipe, recipes_of
from pedlab_recipes.settings import settings_of

__all__ = ["Recipe", "SettingsError", "load_config", "recipes_of", "settings_of"]
