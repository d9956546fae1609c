defaults:
  - default

rerank: false  # the cosine alone decides
