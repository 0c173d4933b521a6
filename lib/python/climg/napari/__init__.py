"""The plugin for napari, whose parts are named in napari.yaml."""
