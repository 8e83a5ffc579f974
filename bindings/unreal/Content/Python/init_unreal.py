"""Unreal runs this at start-up."""

import unreal
import vatkit_import

_switches = {word.partition("=")[0] for word in unreal.SystemLibrary.get_command_line().lower().split()}
if _switches.isdisjoint({"-run", "-game", "-server", "-novatkitwatch"}):
    vatkit_import.start_watching()
