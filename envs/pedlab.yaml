# The library's dependencies. Jobs import pedlab itself from the checkout.
channels:
  - conda-forge
dependencies:
  - python >=3.11
  - h5py >=3.11
  - imbalanced-learn >=0.13
  - jinja2 >=3.1
  - joblib >=1.3
  - jsonschema >=4.18
  - matplotlib-base >=3.8
  - msgspec >=0.19
  - numba >=0.61,<0.69
  - numpy >=2
  - pandas >=2.2
  - pillow >=11.3
  - platformdirs >=4
  - py-opencv >=4.10 headless*
  - scikit-learn >=1.5
  - scipy >=1.14.1
  - pyyaml >=6
  - tabulate >=0.9
  - threadpoolctl >=3.5
  - tqdm >=4.66
  - pip
  - pip:
      - av >=17.1  # conda-forge builds it against another FFmpeg than its OpenCV
      - pi-heif >=1  # conda-forge lacks it
