"""How Ruby is commonly written."""

from reviewgate.languages.habits import Habits

PART = Habits(
    debuggers="binding.pry binding.irb binding.break byebug debugger",
    powers={
        "network": "HTTP",
        "subprocess": "Open3 .popen system",
    },
    prints="puts",
    takes_options="ARGV OptionParser",
    redefines=True,
)
