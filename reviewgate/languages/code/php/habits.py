"""How PHP is commonly written."""

from reviewgate.languages.habits import Habits

PART = Habits(
    debuggers="xdebug_break",
    prints="echo",
    takes_options="argv",
)
