name: counterweight-peers
channels:
  - conda-forge
dependencies:
  - python=3.12
  - imbalanced-learn=0.14
  - scikit-learn=1.8
  - scipy
  - pandas
  - faiss-cpu
  - lightgbm
  - py-xgboost-cpu
  - albumentations
  - py-opencv=*=headless*
  - pillow
