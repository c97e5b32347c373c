# A mismatch fails its test and writes no file. INSTA_UPDATE=always overrides this.
behavior:
  update: "no"
