name: climg
display_name: climg
contributions:
  commands:
    - id: climg.panel
      title: Process a layer on the GPU
      python_name: climg.napari._panel:Panel
    - id: climg.reader
      title: Open a TIFF file with its voxel size and channels
      python_name: climg.napari._reader:reader_for
  widgets:
    - command: climg.panel
      display_name: Operations
  readers:
    - command: climg.reader
      filename_patterns: ["*.tif", "*.tiff", "*.btf", "*.tf8", "*.lsm", "*.stk"]
      accepts_directories: false
