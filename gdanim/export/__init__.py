"""Scene to pixels, pixels to files. Importing this loads neither matplotlib nor Pillow."""

from gdanim.export.notebook import notebook_bundle
from gdanim.export.pipeline import Output, export
from gdanim.export.presets import picture_settings
from gdanim.export.snippets import EMBEDS
from gdanim.export.targets import check_targets, default_suffix, plan

__all__ = [
    "EMBEDS",
    "Output",
    "check_targets",
    "default_suffix",
    "export",
    "notebook_bundle",
    "picture_settings",
    "plan",
]
