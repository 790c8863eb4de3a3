# The name of each of PRML's equations on this part's pages, for the index and the search.
2.42: The Gaussian density of one variable
2.44: The Mahalanobis distance
2.45: The eigenvector equation of a covariance
2.46: Orthonormal eigenvectors
2.47: The entries of the identity matrix
2.48: The eigendecomposition of a covariance
2.49: The eigendecomposition of a precision
2.50: The Mahalanobis distance as a sum of squares
2.51: A coordinate along an eigenvector
2.52: The change to principal axes
2.53: The Jacobian of the change of axes
2.54: The Jacobian determinant of an orthogonal change
2.55: The determinant as a product of eigenvalues
2.56: A Gaussian as a product of independent Gaussians
2.57: The normalisation of the multivariate Gaussian
2.58: The mean of a Gaussian as an integral
2.59: The mean of a Gaussian
2.60: A vector resolved along the eigenvectors
2.61: The second moment of a centred Gaussian
2.62: The second moment of a Gaussian
2.63: The covariance of a random vector
2.64: The covariance of a Gaussian
2.65: A Gaussian's variables in two groups
2.66: The partitioned mean
2.67: The partitioned covariance
2.68: The precision matrix
2.69: The partitioned precision
2.70: The exponent of a partitioned Gaussian
2.72: The quadratic term of a conditional Gaussian
2.73: The conditional covariance, from the precision
2.74: The linear term of a conditional Gaussian
2.75: The conditional mean, from the precision
2.76: The inverse of a partitioned matrix (block inverse)
2.77: The inverse of the Schur complement
2.78: The blocks of the covariance invert to those of the precision
2.79: A diagonal block of the precision
2.80: An off-diagonal block of the precision
2.81: The mean of a conditional Gaussian
2.82: The covariance of a conditional Gaussian
2.83: The marginal as an integral
2.84: Completing the square in the variables to be integrated out
2.85: The linear coefficient of the variables to be integrated out
2.86: The integral of an unnormalised Gaussian
2.87: The exponent of the marginal
2.88: The marginal covariance, from the precision
2.89: The marginal mean, from the linear term
2.90: The blocks of the precision invert to those of the covariance
2.91: A diagonal block of the covariance
2.92: The mean of a marginal Gaussian
2.93: The covariance of a marginal Gaussian
2.94: Partitioned Gaussians, the variables and the mean
2.95: Partitioned Gaussians, the covariance and the precision
2.96: The conditional of a partitioned Gaussian
2.97: Partitioned Gaussians, the conditional mean
2.98: The marginal of a partitioned Gaussian
2.99: The prior of a linear-Gaussian model
2.100: The likelihood of a linear-Gaussian model
2.101: The hidden and the observed variables, stacked
2.102: The log joint of a linear-Gaussian model
2.103: The quadratic terms of the linear-Gaussian joint
2.104: The precision of the linear-Gaussian joint
2.105: The covariance of the linear-Gaussian joint
2.106: The linear terms of the linear-Gaussian joint
2.107: The joint mean, from the linear terms
2.108: The mean of the linear-Gaussian joint
2.109: The mean of the observation
2.110: The covariance of the observation
2.111: The posterior mean of a linear-Gaussian model
2.112: The posterior covariance of a linear-Gaussian model
2.113: Bayes' theorem for Gaussians, the prior
2.114: Bayes' theorem for Gaussians, the likelihood
2.115: The marginal of a linear-Gaussian model
2.116: The posterior of a linear-Gaussian model
2.117: Bayes' theorem for Gaussians, the posterior covariance
2.118: The log likelihood of a Gaussian
2.119: The sufficient statistics of a Gaussian
2.120: The gradient of the log likelihood by the mean
2.121: The maximum likelihood mean
2.122: The maximum likelihood covariance
2.123: The sample mean is unbiased
2.124: The bias of the maximum likelihood covariance
2.125: The unbiased estimate of a covariance
2.283: The entropy of a Gaussian
2.285: The quadratic form of a positive definite matrix
2.291: The second moments of independent draws
