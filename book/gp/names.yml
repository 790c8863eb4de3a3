# The name of each of PRML's equations on this part's pages, for the index and the search.
6.1: The kernel of a feature map
6.2: The regularised sum-of-squares error
6.3: The weights as a mixture of feature vectors
6.4: The dual weights as residuals
6.5: The error in terms of the dual weights
6.6: The Gram matrix
6.7: The dual error, with the Gram matrix
6.8: The dual solution of kernel ridge regression
6.9: The prediction of kernel ridge regression
6.49: The linear model as a random function
6.50: The isotropic prior behind a Gaussian process
6.51: The function's values at the inputs
6.52: The prior mean of the function's values
6.53: The prior covariance of the function's values
6.54: The covariance function of a linear model
6.55: The kernel of a Gaussian process
6.56: The exponential, or Ornstein-Uhlenbeck, kernel
6.57: A target as a function value plus noise
6.58: The noise on one target of a Gaussian process
6.59: The likelihood of the function's values
6.60: The Gaussian process prior
6.61: The marginal distribution of a Gaussian process's targets
6.62: The covariance of a Gaussian process's targets
6.63: The squared exponential kernel, with constant and linear terms
6.64: The joint distribution of the old targets and a new one
6.65: The partitioned covariance of the targets
6.66: The predictive mean of a Gaussian process
6.67: The predictive variance of a Gaussian process
6.68: The predictive mean as a sum of kernels
6.69: The log evidence, or marginal likelihood, of a Gaussian process
6.70: The gradient of a Gaussian process's log evidence
6.71: The automatic relevance determination (ARD) kernel, for two inputs
6.72: The automatic relevance determination (ARD) kernel
