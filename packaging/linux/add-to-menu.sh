#!/bin/sh
# Add the CurveFit in this folder to the user's application menu. Run it again after moving the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}

case "$here" in *[\"\`\$\\%]*)
    echo "A menu entry cannot name $here. Move CurveFit to a folder without \" \` \$ \\ or % in its path." >&2
    exit 1
esac
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp "$here/curvefit.svg" "$data/icons/hicolor/scalable/apps/"
{
    grep -v '^Exec=' "$here/curvefit.desktop"
    printf 'Exec="%s/curvefit-gui" %%f\n' "$here"
} >"$data/applications/curvefit.desktop"
echo "Added $data/applications/curvefit.desktop"
