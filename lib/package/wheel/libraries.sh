#!/bin/bash
# Usage: libraries.sh FOLDER
# Fills a new folder with the libraries that a wheel brings, and their licences. It needs micromamba.
#
# They come from conda-forge, which builds them for old systems. Debian's libtiff would also bring
# JBIG-KIT, and with it the GPL.
set -euo pipefail

mkdir -p "$(dirname "$1")"
folder=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
CONDA_PKGS_DIRS=$(mktemp -d)
export CONDA_PKGS_DIRS
trap 'rm -rf "$CONDA_PKGS_DIRS"' EXIT

packages=(libtiff pugixml libpng nlohmann_json utfcpp cli11)
if [[ $(uname -sm) == "Linux x86_64" ]]; then
    packages+=("lerc=4.0.0=h27087fc_0") # Later builds need a newer libstdc++ than RHEL 8 has.
fi
options=(--quiet --yes --prefix "$folder" --override-channels --channel conda-forge)
micromamba create "${options[@]}" "${packages[@]}"
# Without conda-forge's OpenCL loader, which does not look where the GPU's driver is registered.
micromamba install "${options[@]}" --no-deps clhpp opencl-headers

mkdir "$folder/licences"
for record in "$folder"/conda-meta/*.json; do
    package=$(basename "$record" .json)
    case $package in
    _* | libgcc* | libgomp* | libstdcxx*) ;; # A wheel uses the system's.
    utfcpp-*) ;;                             # Its Boost licence asks for no notice in compiled code.
    pugixml-*)                               # Its package has the licence only in the header.
        mkdir "$folder/licences/pugixml"
        sed -n '/^ \* Copyright (c)/,$p' "$folder/include/pugixml.hpp" >"$folder/licences/pugixml/LICENSE"
        grep -q 'Permission is hereby granted' "$folder/licences/pugixml/LICENSE"
        ;;
    *) cp -R "$(find "$CONDA_PKGS_DIRS" -path "*/$package/info/licenses")" \
        "$folder/licences/${package%-*-*}" ;;
    esac
done
