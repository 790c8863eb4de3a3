format: jb-book
root: book/welcome
parts:
  - caption: Your notes
    chapters:
      - file: book/check-your-notes
  - caption: Matrices (C)
    chapters:
      - file: book/matrices/identities
      - file: book/matrices/appendix-c
      - file: book/matrices/matrix-calculus
      - file: book/matrices/gaussian-integral
      - file: book/matrices/matrix-puzzles
  - caption: The Gaussian (2.3)
    chapters:
      - file: book/gaussian/geometry
      - file: book/gaussian/covariances
      - file: book/gaussian/moments
      - file: book/gaussian/block-inverse
      - file: book/gaussian/conditionals
      - file: book/gaussian/marginals
      - file: book/gaussian/linear-gaussian
      - file: book/gaussian/bayes
      - file: book/gaussian/maximum-likelihood
      - file: book/gaussian/entropy
      - file: book/gaussian/gaussian-puzzles
  - caption: Linear regression (3)
    chapters:
      - file: book/regression/basis-functions
      - file: book/regression/least-squares
      - file: book/regression/projection
      - file: book/regression/regularisation
      - file: book/regression/several-outputs
      - file: book/regression/bias-variance
      - file: book/regression/weight-posterior
      - file: book/regression/prediction
      - file: book/regression/equivalent-kernel
      - file: book/regression/model-comparison
      - file: book/regression/unknown-noise
      - file: book/regression/evidence-approximation
      - file: book/rvm/one-alpha
      - file: book/rvm/well-determined
      - file: book/regression/regression-puzzles
  - caption: Gaussian processes (6)
    chapters:
      - file: book/gp/dual-view
      - file: book/gp/function-priors
      - file: book/gp/gp-prediction
      - file: book/gp/hyperparameters
      - file: book/gp/rvm-as-gp
      - file: book/gp/gp-puzzles
  - caption: Relevance vector machines (7.2)
    chapters:
      - file: book/rvm/posterior
      - file: book/rvm/evidence
      - file: book/rvm/alpha-update
      - file: book/rvm/beta-update
      - file: book/rvm/pruning
      - file: book/rvm/hyperpriors
      - file: book/rvm/sparsity
      - file: book/rvm/sequential
      - file: book/rvm/em-updates
      - file: book/rvm/classification
      - file: book/rvm/classifier-evidence
      - file: book/rvm/rvm-practice
      - file: book/rvm/rvm-puzzles
  - caption: Mixtures and EM (9)
    chapters:
      - file: book/mixtures/k-means
      - file: book/mixtures/gaussian-mixtures
      - file: book/mixtures/singularities
      - file: book/mixtures/gaussian-em
      - file: book/mixtures/choosing-k
      - file: book/mixtures/complete-data
      - file: book/mixtures/gaussian-m-step
      - file: book/mixtures/k-means-limit
      - file: book/mixtures/bernoulli
      - file: book/mixtures/bernoulli-em
      - file: book/mixtures/lower-bound
      - file: book/mixtures/incremental-em
      - file: book/mixtures/mixture-puzzles
  - caption: Hidden Markov models (13.1, 13.2)
    chapters:
      - file: book/hmm/markov-chains
      - file: book/hmm/model
      - file: book/hmm/q-function
      - file: book/hmm/m-step
      - file: book/hmm/emissions
      - file: book/hmm/em
      - file: book/hmm/independence
      - file: book/hmm/independence-algebra
      - file: book/hmm/forward-backward
      - file: book/hmm/using-messages
      - file: book/hmm/sum-product
      - file: book/hmm/scaling
      - file: book/hmm/viterbi
      - file: book/hmm/extensions
      - file: book/hmm/input-output
      - file: book/hmm/practice
      - file: book/hmm/vowels
      - file: book/hmm/hmm-puzzles
  - caption: Kalman filters (13.3)
    chapters:
      - file: book/lds/state-space
      - file: book/lds/kalman-filter
      - file: book/lds/filter-start
      - file: book/lds/tracking
      - file: book/lds/filter-limits
  - caption: Reference
    chapters:
      - file: book/reference/equations
      - file: book/reference/slips
      - file: book/reference/notation
      - file: book/reference/your-own-steps
      - file: book/reference/online
      - file: book/reference/notes
      - file: book/reference/checker
      - file: book/reference/rvm
      - file: book/reference/gp
      - file: book/reference/hmm
      - file: book/reference/lds
      - file: book/reference/animations
      - file: book/reference/api
      - file: book/reference/performance
      - file: book/reference/your-copy
      - file: book/reference/adding-a-chapter
      - file: book/reference/data
