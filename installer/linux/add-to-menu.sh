#!/bin/sh
# Add this copy of FatigueLife to your application menu, and let it open .flife files.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
install -D -m 644 "$here/fatiguelife.svg" "$data/icons/hicolor/scalable/apps/fatiguelife.svg"
install -D -m 644 "$here/fatiguelife-project.xml" "$data/mime/packages/fatiguelife-project.xml"
mkdir -p "$data/applications"
# A desktop entry escapes once for the quotes and once more for the file.
program=$(printf %s "$here/FatigueLife" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
    grep -v '^Exec=' "$here/fatiguelife.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} > "$data/applications/fatiguelife.desktop"
if command -v update-mime-database > /dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database > /dev/null; then update-desktop-database "$data/applications"; fi
echo "FatigueLife is in your application menu."
