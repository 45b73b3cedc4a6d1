# For conda, mamba, micromamba, Binder and JupyterHub. pyproject.toml declares the libraries.
name: pcalab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --prefer-binary
      - .
