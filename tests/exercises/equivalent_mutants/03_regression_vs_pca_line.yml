discus_slope:
  For standardised variables, the covariance and both regression slopes equal the correlation:
    - "np.polyfit(shot, discus, 1) -> np.polyfit(discus, shot, 1)"
shot_line_slope:
  For standardised variables, the covariance and both regression slopes equal the correlation:
    - "np.polyfit(discus, shot, 1) -> np.polyfit(shot, discus, 1)"
three_lines:
  For standardised variables, the covariance and both regression slopes equal the correlation:
    - "shot.corr -> shot.cov"
    - "ax.scatter(shot, discus, color=SAMPLES) -> ax.scatter(discus, shot, color=SAMPLES)"
component_sds:
  Both tables have the same number of rows:
    - "len(throws) -> len(metres)"
pca_slope:
  The sign is discarded later:
    - "points - points.mean(axis=0) -> points.mean(axis=0) - points"
  That argument is the default in pandas:
    - "points.mean(axis=0) -> points.mean()"
