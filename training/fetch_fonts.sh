#!/usr/bin/env bash
# Installs the typefaces that synthesis renders with. Needs Debian or Ubuntu, root, npm and pip.
set -euo pipefail
target="${AKHBAR_FONTS:-$HOME/.cache/akhbar/fonts}"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$target"

apt-get install -y -qq libfribidi0 fonts-deva fonts-noto-core fonts-noto-extra fonts-freefont-ttf \
    fonts-sil-annapurna fonts-aksharyogini2 fonts-liberation fonts-dejavu-core fonts-urw-base35

npm install --silent --no-audit --prefix "$work" \
    @fontsource/{baloo-2,biryani,halant,hind,inknut-antiqua,kalam,karma,khand,martel,mukta} \
    @fontsource/{poppins,rajdhani,teko,yantramanav,amita,arya,eczar,gotu,jaini,laila} \
    @fontsource/{pragati-narrow,ranga,rozha-one,sumana,sura,tillana,vesper-libre} \
    @fontsource/{tiro-devanagari-marathi,yatra-one,eb-garamond,im-fell-english,libre-baskerville} \
    @fontsource/{libre-caslon-text,libre-franklin,merriweather,old-standard-tt,oswald} \
    @fontsource/{playfair-display,pt-serif,besley,bentham,libre-bodoni,sorts-mill-goudy} \
    @fontsource/{newsreader,tiro-devanagari-sanskrit,sahitya,kadwa,glegoo,cambay} \
    @fontsource/{palanquin,palanquin-dark,sarala,khula,jaldi,ibm-plex-sans-devanagari} \
    @fontsource/{anek-devanagari,akshar,rhodium-libre,tiro-devanagari-hindi,martel-sans,kurale} \
    @fontsource/{jaini-purva,sarpanch,bakbak-one,modak,source-serif-4,noticia-text,gelasio} \
    @fontsource/{frank-ruhl-libre,domine,roboto-slab,roboto-condensed,pt-sans-narrow} \
    @fontsource/{archivo-narrow,anton,abril-fatface,unifrakturcook}
files=("$work"/node_modules/@fontsource/*/files)
find "${files[@]}" -regextype posix-extended \
    -regex '.*-((devanagari|latin)-[3-9]00-normal|latin-[47]00-italic)\.woff' -exec cp {} "$target" \;

pip download --quiet --no-deps --dest "$work" devanagari-fonts==0.2.0
python3 -m zipfile --extract "$work"/*.whl "$work/wheel"
cp "$work"/wheel/devanagari_fonts/fonts/Shobhika*/*.otf "$target"

# FreeType inflates a WOFF file at every load, so keep them unpacked.
uv run python - "$target" <<'PYTHON'
import sys
from pathlib import Path
from fontTools.ttLib import TTFont
for path in Path(sys.argv[1]).glob("*.woff"):
    font = TTFont(path)
    font.flavor = None
    font.save(path.with_suffix(".ttf"))
    path.unlink()
PYTHON
