#!/bin/bash
# Downloads the MRI volume of the headline benchmark into this folder, and verifies it.
#
#   data/fetch.sh [URL]    URL may name a mirror, or a copy on disk (file://...)
set -euo pipefail

name=Haase_MRT_tfl3d1.tif
# Other files go by the same name, so both the commit and the content are pinned.
commit=85cf8581963fb168e301fc50640c61a8e9eb2a77
git_hash=b493240eb0e2d0a5255c1cd15c5829bf4da09311
url=${1:-https://raw.githubusercontent.com/clEsperanto/pyclesperanto_prototype/$commit/data/$name}
file=$(dirname "$0")/$name

say() { echo "fetch.sh: $*" >&2; }
die() { say "$*"; exit 1; }

# From outside any repository, whose filters and hash function would change the answer.
hash_of() { git -C / hash-object --stdin <"$1"; }

for tool in curl git; do
    command -v $tool >/dev/null || die "$tool is missing"
done

if [ -e "$file" ]; then
    [ "$(hash_of "$file")" = $git_hash ] || die "$file is another file of that name; move it away"
    say "$file is already here"
    exit
fi

partial=$file.partial.$$
trap 'rm -f "$partial"' EXIT
say "downloading $name (6 MB), by Robert Haase, University Hospital Carl Gustav Carus, TU Dresden"
curl --fail --location --silent --show-error --output "$partial" --url "$url" ||
    die "cannot download $url"
received=$(hash_of "$partial")
[ "$received" = $git_hash ] || die "the download has the git hash $received; expected $git_hash"
mv "$partial" "$file"
say "saved $file"
