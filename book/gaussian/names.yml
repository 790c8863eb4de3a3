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
