all-packages:
  pkg.uptodate
