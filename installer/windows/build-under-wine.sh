#!/bin/bash
# Build the Windows zip and installer on Linux, into dist/windows, and try both as a user would.
source "$(dirname "$0")/wine.sh"
fail() { echo "$1" >&2; exit 1; }

rm -rf dist/windows
python_for_windows installer/build.py --bundle-only --dist dist/windows
if find dist/windows -iname 'icu*.dll' -o -iname mscms.dll -o -iname bcryptprimitives.dll | grep .; then
    fail "A stand-in for a Windows library is in the bundle."
fi
python3 installer/packing.py dist/windows/FatigueLife win32

echo "The portable zip:"
place="$WINEPREFIX/drive_c/疲劳 寿命"
rm -rf "$place"
python3 -m zipfile --extract dist/windows/*-portable.zip "$place/portable"
windows "$place/portable/FatigueLife/FatigueLife.exe" --self-test

echo "The installer:"
installed="$place/Fatigue Life"
cp dist/windows/*-setup.exe "$place/安装 setup.exe"
windows "$place/安装 setup.exe" /S '/D=C:\疲劳' '寿命\Fatigue' Life # NSIS takes the folder without quotes
windows "$installed/FatigueLife.exe" --self-test
shortcuts() { find "$WINEPREFIX/drive_c/users" -name FatigueLife.lnk; }
registered() { windows reg query "HKCU\\Software\\$1" > /dev/null; }
[ -n "$(shortcuts)" ] || fail "There is no Start menu entry."
registered 'Classes\.flife' || fail ".flife files are not registered."
wineserver --wait
grep -F 'Fatigue Life\\FatigueLife.exe\" \"%1\"' "$WINEPREFIX/user.reg" || fail ".flife files do not open."

echo "The uninstaller:"
echo "a user's work" > "$installed/bridge.flife"
windows "$installed/Uninstall.exe" /S
wineserver --wait
[ "$(ls "$installed")" = bridge.flife ] || fail "The folder should hold the user's file alone: $(ls "$installed")"
[ -z "$(shortcuts)" ] || fail "The Start menu entry is left."
for key in 'Classes\.flife' 'Classes\FatigueLife.Project' 'Microsoft\Windows\CurrentVersion\Uninstall\FatigueLife'; do
    if registered "$key"; then fail "The registry key $key is left."; fi
done
echo "The zip and the installer passed."
