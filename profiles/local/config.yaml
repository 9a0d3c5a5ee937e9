cores: all
rerun-incomplete: true
