"""The watcher."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Learn",
    operations=[
        Operation("watch mode", "watch.mode:mode", "Show or set how your editors watch.", writes=True),
    ],
)
