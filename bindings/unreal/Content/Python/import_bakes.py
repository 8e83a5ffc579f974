"""UnrealEditor-Cmd PROJECT.uproject -run=pythonscript -script="import_bakes.py [FOLDER [/Game/Destination]]" """

import sys

import vatkit_import

# Only an exception gives the commandlet a failing exit status.
if len(sys.argv) > 3:
    raise vatkit_import.Problem("import_bakes.py", "too many arguments", "Give at most a folder and a destination")
vatkit_import.import_bakes(*sys.argv[1:])
