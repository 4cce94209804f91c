#!/bin/bash
# Run the test suite with a Windows Python under Wine. Arguments go to pytest.
source "$(dirname "$0")/wine.sh"
# The test tools have a folder of their own, so that none can reach the bundle.
install_for_windows --target "$work/test-packages" --requirement pyproject.toml --extra test
PYTHONPATH="Z:$work/test-packages" WINEQT_QPA_FONTDIR=Z:/usr/share/fonts/truetype/dejavu \
    python_for_windows -m pytest -p no:cacheprovider "$@"
