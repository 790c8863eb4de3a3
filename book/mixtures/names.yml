# The name of each of PRML's equations on this part's pages, for the index and the search.
9.1: The distortion of K-means
9.2: K-means assigns each point to its nearest centre
9.3: The stationary condition for a K-means centre
9.4: A K-means centre is the mean of its cluster
9.5: The online update of K-means
9.6: The distortion of K-medoids
9.7: The density of a Gaussian mixture
9.8: A mixing coefficient lies between zero and one
9.9: The mixing coefficients sum to one
9.10: The prior of a mixture's latent label
9.11: The density of a point, given its label
9.12: Summing out the label of a Gaussian mixture
9.13: The responsibility of a component
9.14: The log likelihood of a Gaussian mixture
9.15: The singularity of a collapsing component
9.16: The stationary condition for a component's mean
9.17: A component's mean, weighted by responsibilities
9.18: The effective number of points in a component
9.19: A component's covariance, weighted by responsibilities
9.20: The Lagrangian for the mixing coefficients
9.21: The stationary condition for a mixing coefficient
9.22: A mixing coefficient is the average responsibility
9.23: EM for Gaussian mixtures, the E step
9.24: EM for Gaussian mixtures, the new means
9.25: EM for Gaussian mixtures, the new covariances
9.26: EM for Gaussian mixtures, the new mixing coefficients
9.27: EM for Gaussian mixtures, the effective counts
9.28: EM for Gaussian mixtures, the test for convergence
9.29: The log likelihood of a model with latent variables
9.30: The Q function, the expected complete-data log likelihood
9.31: The M step maximises Q
9.32: The general EM algorithm, the M step
9.33: The general EM algorithm, the Q function
9.34: The general EM algorithm, the new parameters become the old
9.35: The complete-data likelihood of a Gaussian mixture
9.36: The complete-data log likelihood of a Gaussian mixture
9.37: The mixing coefficients when the labels are known
9.38: The posterior of the labels of a Gaussian mixture
9.39: The expected indicator is the responsibility
9.40: The Q function of a Gaussian mixture
9.41: A Gaussian component with a fixed isotropic covariance
9.42: The responsibilities of soft K-means
9.43: K-means as the limit of EM
9.44: Independent Bernoulli variables
9.45: The mean of independent Bernoulli variables
9.46: The covariance of independent Bernoulli variables
9.47: A Bernoulli mixture (latent class analysis)
9.48: A component of a Bernoulli mixture
9.49: The mean of a mixture
9.50: The covariance of a mixture
9.51: The log likelihood of a Bernoulli mixture
9.52: The probability of a binary vector, given its label
9.53: The prior of a Bernoulli mixture's label
9.54: The complete-data log likelihood of a Bernoulli mixture
9.55: The Q function of a Bernoulli mixture
9.56: EM for Bernoulli mixtures, the responsibilities
9.57: EM for Bernoulli mixtures, the effective counts
9.58: EM for Bernoulli mixtures, the weighted mean of the data
9.59: EM for Bernoulli mixtures, the new means
9.60: EM for Bernoulli mixtures, the new mixing coefficients
9.69: The likelihood as a sum over latent variables
9.70: The log likelihood is the lower bound plus the KL divergence
9.71: The lower bound of EM (ELBO)
9.72: The Kullback-Leibler (KL) divergence from the posterior
9.73: The log joint, by the product rule
9.74: The lower bound is Q plus the entropy
9.75: The posterior of a mixture factorises over the points
9.76: The log posterior of the parameters
9.77: The lower bound for MAP estimation by EM
9.78: Incremental EM, the update of a mean
9.79: Incremental EM, the update of a count
