# The chapters, in course order. Each has NAME.py here and exercises/NAME.py.
Core:
  - {name: 00_start_here, title: Start here}
  - {name: 01_variance_and_covariance, title: Variance and covariance}
  - {name: 02_projection_onto_lines, title: Projection onto lines}
  - {name: 03_regression_vs_pca_line, title: Regression lines and the PCA line}
  - {name: 04_turtles, title: Turtles}
  - {name: 05_athletes, title: Athletes}
  - {name: 06_ibd_batch_effects, title: A batch effect in gut bacteria}
Going further:
  - {name: 07_pca_by_hand, title: PCA by hand}
  - {name: 08_many_dimensions, title: Many dimensions}
  - {name: 09_pca_in_one_call, title: PCA in one call}
  - {name: 10_batch_diagnostics, title: Batch diagnostics}
  - {name: 11_your_own_data, title: Your own data}
In practice:
  - {name: 12_counts_and_groups, title: Counts and groups}
  - {name: 13_how_sure_are_we, title: "How sure are we?"}
  - {name: 14_when_pca_misleads, title: When PCA misleads}
