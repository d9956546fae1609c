guide: latent     # what the search is rewarded by: latent (the cosine) or distance (exact tree distance)
rerank: true      # rank the last candidates by exact tree distance, in place of the guide
reread: 8         # how many of the last candidates are parsed, to prefer those that read as their tree says
like_weight: 60   # how much the guide counts against fluency; one edit of a caption's tree is about 0.06
