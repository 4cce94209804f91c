import sys

from fatiguelife_app.gui.main import main

sys.exit(main())
