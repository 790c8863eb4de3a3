format: jb-book
root: book/welcome
parts:
  - caption: Matrices
    chapters:
      - file: book/matrices/identities
  - caption: Relevance vector machines
    chapters:
      - file: book/rvm/evidence
      - file: book/rvm/alpha-update
      - file: book/rvm/beta-update
      - file: book/rvm/pruning
  - caption: Hidden Markov models
    chapters:
      - file: book/hmm/q-function
      - file: book/hmm/em
  - caption: Reference
    chapters:
      - file: book/reference/checker
      - file: book/reference/rvm
      - file: book/reference/hmm
      - file: book/reference/animations
      - file: book/reference/data
