#!/bin/bash
# Unpack the archive that build.py made into a minimal Debian with one font and no Python, and self-test it.
# Needs root and debootstrap. The Debian release and mirror are this machine's own.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=build/minimal-root
if [ ! -e "$root.ready" ]; then
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $release" | sed -n 1p)
    rm -rf "$root"
    debootstrap --variant=minbase --include=fontconfig-config,fonts-dejavu-core \
        "$release" "$root" "$mirror" > "$root.log"
    touch "$root.ready"
fi
if compgen -G "$root/usr/bin/python*"; then echo "The root has a Python." >&2; exit 1; fi
rm -rf "$root/opt/FatigueLife"
tar -xzf "$(ls -t dist/FatigueLife-*-linux-*.tar.gz | sed -n 1p)" -C "$root/opt"
# The launcher finds its own folder through /proc, which is mounted for this one command.
unshare --mount --pid --fork --mount-proc="$root/proc" chroot --userspec=nobody:nogroup "$root" \
    env -i PATH=/usr/bin HOME=/tmp LANG=C.UTF-8 QT_QPA_PLATFORM=offscreen \
    sh -ec '/opt/FatigueLife/fatiguelife-cli --version; /opt/FatigueLife/FatigueLife --self-test'
